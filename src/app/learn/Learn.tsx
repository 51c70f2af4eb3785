import { GraduationCap } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.ts';
import { closeLearn, openLearn, useRoute } from './route.ts';

const Course = lazy(() => import('./Course.tsx'));
const ExercisePanel = lazy(() => import('./ExercisePanel.tsx'));

export function LearnButton(): ReactNode {
  const shown = useRoute((route) => route.shown);
  return (
    <Button
      variant="ghost"
      icon={GraduationCap}
      collapse
      aria-expanded={shown}
      onClick={shown ? closeLearn : openLearn}
    >
      Learn
    </Button>
  );
}

export function LearnPanel(): ReactNode {
  const shown = useRoute((route) => route.shown);
  const exercise = useStore(({ workspace }) => (workspace.mode === 'compare' ? undefined : workspace.exercise));
  return <Suspense>{shown ? <Course /> : exercise && <ExercisePanel task={exercise.task} />}</Suspense>;
}
