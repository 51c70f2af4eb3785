import { Eye, Lightbulb, RotateCcw } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { type Lesson, type Texts, workspaceOf } from '../../lessons/lesson.ts';
import { switchMode } from '../storage/switch-mode.ts';
import { change } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { useCall } from '../store/use-call.ts';
import { Button } from '../ui/Button.tsx';
import { Prose } from '../ui/Prose.tsx';
import { record } from './progress.ts';
import { lessonUrl } from './route.ts';
import { Shortfalls } from './Shortfalls.tsx';
import { Snippet } from './Snippet.tsx';

type Help = 'hint' | 'solution';

export function LessonTask({ lesson, next }: { lesson: Lesson; next: Lesson | undefined }): ReactNode {
  const isOpen = useStore(({ owner }) => owner.kind === 'lesson' && owner.id === lesson.id);
  const shortfalls = useCall('checkLesson', isOpen ? [lesson.id] : null);
  const solved = shortfalls?.length === 0;
  const [help, setHelp] = useState<Help>();
  const box = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (solved) record(lesson.id, { done: true });
    if (solved || help) box.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
  }, [solved, help, lesson.id]);

  // A Fix button would give the answer away.
  useEffect(() => {
    useStore.setState({ fixesHidden: !solved });
    return () => useStore.setState({ fixesHidden: false });
  }, [solved]);

  const startWith = (title: string, changes?: Texts): void => {
    const { files, dir, via, patchType, server, flags } = workspaceOf(lesson, changes);
    change(title, { files, dir, via, patchType, server, flags });
    // The Solution button is about to disappear, so move the focus first.
    if (changes) box.current?.focus();
    setHelp(undefined);
  };
  const toggle = (which: Help) => ({
    'aria-expanded': help === which,
    onClick: () => setHelp(help === which ? undefined : which),
  });
  const solution = (label: string, files: Texts): ReactNode => (
    <>
      {Object.entries(files).map(([path, text]) => (
        <Snippet key={path} text={`# ${path}\n${text}`} />
      ))}
      <Button small onClick={() => startWith('Use the solution', files)}>
        {label}
      </Button>
    </>
  );

  return (
    <div ref={box} className="learn-box lesson-task" tabIndex={-1}>
      <h4 className="learn-label">Your task</h4>
      <p>
        <Prose text={lesson.task} />
      </p>
      <Shortfalls shortfalls={shortfalls}>
        <p>
          <Prose text={lesson.takeaway} />
        </p>
        {next ? (
          <a href={lessonUrl(next.id)}>Next: {next.title}</a>
        ) : (
          <Button small onClick={() => switchMode('compare')}>
            That was the last. Try Compare
          </Button>
        )}
      </Shortfalls>
      <div className="learn-actions">
        <Button small icon={Lightbulb} {...toggle('hint')}>
          Hint
        </Button>
        <Button small icon={Eye} {...toggle('solution')}>
          Solution
        </Button>
        <Button small icon={RotateCcw} onClick={() => startWith('Reset the lesson')}>
          Reset
        </Button>
      </div>
      {help === 'hint' && (
        <p>
          <Prose text={lesson.hint} />
        </p>
      )}
      {help === 'solution' && solution('Use this solution', lesson.solution)}
      {help === 'solution' &&
        lesson.stockSolution &&
        solution('Use this one, for real kustomize', lesson.stockSolution)}
    </div>
  );
}
