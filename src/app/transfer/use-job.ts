import { useEffect, useRef } from 'react';
import type { Refused } from '../../workspace/refusal.ts';
import { Cancelled, type Job } from '../store/client.ts';

interface Task {
  /** Cancels the previous task, and returns the new task's signal. */
  begin(): AbortSignal;
  /** Runs a job as part of the task. Returns undefined if the task is cancelled, and a refusal if the worker fails. */
  run<Answer>(job: Job<Answer>): Promise<Answer | Refused | undefined>;
  cancel(): void;
}

/** One long task at a time, for as long as the component is on show. */
export function useJob(): Task {
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(), []);
  return {
    begin() {
      current.current?.abort();
      current.current = new AbortController();
      return current.current.signal;
    },
    run(job) {
      current.current?.signal.addEventListener('abort', job.cancel);
      return job.result.catch((error: Error) => (error instanceof Cancelled ? undefined : { refused: error.message }));
    },
    cancel: () => current.current?.abort(),
  };
}
