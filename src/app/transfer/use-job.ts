import { useEffect, useRef } from 'react';
import type { Refused } from '../../workspace/refusal.ts';
import { Cancelled, type Job } from '../store/client.ts';

interface Task {
  /** Cancels the task before, and gives the new one's signal. */
  begin(): AbortSignal;
  /** Makes a job part of the task. Gives nothing if that is cancelled, and a worker's failure as a refusal. */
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
