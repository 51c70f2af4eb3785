import type { ReactNode } from 'react';
import { DiffView } from '../diff/DiffView.tsx';
import { useCall } from '../store/use-call.ts';
import { Pane } from '../ui/Pane.tsx';
import { Prose } from '../ui/Prose.tsx';
import { Shortfalls } from './Shortfalls.tsx';
import './learn.css';
import './ExercisePanel.css';

/** The task that came with a link, and how far the output is from its goal. */
export default function ExercisePanel({ task }: { task: string }): ReactNode {
  const check = useCall('checkExercise', []);
  return (
    <div className="learn">
      <Pane name="Exercise">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus */}
        <div className="learn-body exercise-task" tabIndex={0}>
          <p>
            <Prose text={task || 'Make the output match the goal.'} />
          </p>
          <Shortfalls shortfalls={check?.shortfalls}>
            <p>The output matches the goal.</p>
          </Shortfalls>
        </div>
        {check && (
          <div className="exercise-goal">
            <h3 className="learn-label">{check.compared ? 'From your output (−) to the goal (+)' : 'The goal'}</h3>
            <DiffView alwaysFold diffs={check.diffs} view={check.compared ? 'diff' : 'yaml'} label="Goal" />
          </div>
        )}
      </Pane>
    </div>
  );
}
