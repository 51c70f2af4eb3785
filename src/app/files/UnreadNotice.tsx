import type { ReactNode } from 'react';
import { nameOfVia } from '../../workspace/build-choice.ts';
import { chooseBuild, reveal } from '../store/actions.ts';
import { useTabs } from '../store/tabs.ts';
import { useCall } from '../store/use-call.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { lastTwoSteps } from '../ui/paths.ts';

/** Shown above a file that the current build does not read, since edits to it would seem to do nothing. */
export function UnreadNotice({ path }: { path: string }): ReactNode {
  // The answer may take every build of Flux and Argo CD, so it is asked again with the tabs, and not at each keystroke.
  const named = useTabs((tabs) => tabs.named);
  const build = useCall('buildReading', [path], [named]);
  if (build === undefined) return null;
  if (build === null) return <Notice banner>No kustomization lists this file, so it changes no output.</Notice>;

  const { id, dir, via } = build;
  const follow = (): void => {
    chooseBuild(build);
    reveal({ file: path, line: 0 }, { focus: false });
  };
  return (
    <Notice banner>
      <div className="output-notice-line">
        The build on screen does not read this file.
        <Button small title={id} onClick={follow}>
          Build {via ? nameOfVia(via) : dir === '.' ? 'the top folder' : lastTwoSteps(dir)}
        </Button>
      </div>
    </Notice>
  );
}
