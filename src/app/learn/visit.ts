// Opens a lesson in the workbench. The user's workspaces in every mode are set aside, and restored afterwards.
import { type Lesson, workspaceOf } from '../../lessons/lesson.ts';
import { open } from '../store/actions.ts';
import { type State, useStore } from '../store/store.ts';
import { showFile } from '../store/tabs.ts';
import { record, useProgress } from './progress.ts';
import { closeLearn, lessonUrl, useRoute } from './route.ts';

let setAside: State | undefined;
/** The work that was set aside when another workspace replaced the lesson. Valid only while that workspace is open. */
let interrupted: { setAside: State; session: number } | undefined;

export function enterLesson(lesson: Lesson): void {
  const state = useStore.getState();
  if (state.owner.kind === 'lesson' && state.owner.id === lesson.id) return;
  setAside ??= state;
  const start = workspaceOf(lesson);
  const draft = useProgress.getState()[lesson.id]?.draft;
  open(
    // The lesson's base may have changed since the draft was saved, and no answer counts on another base.
    { ...start, ...draft, files: { ...(draft ?? start).files, ...lesson.given } },
    { kind: 'lesson', id: lesson.id, name: lesson.title },
  );
  park(setAside);
  // On a cluster all files share one editor, which should show the learner's.
  const [own] = lesson.tool === 'cluster' ? Object.keys(lesson.start) : [];
  if (own) showFile(own);
}

function park({ workspace, owner, parked }: State): void {
  useStore.setState({ parked: { ...parked, [workspace.mode]: { workspace, owner } } });
}

useRoute.subscribe(({ shown }) => {
  if (!shown && setAside) open(setAside.workspace, setAside.owner);
});

useStore.subscribe(({ owner, workspace, session }, before) => {
  if (owner.kind !== 'lesson') {
    if (!setAside) return;
    // Opening anything else ends the visit, and must not park the lesson as if it were the user's work.
    const parked = { ...before.parked, [workspace.mode]: undefined };
    interrupted = owner.kind === 'example' ? { setAside, session } : undefined;
    setAside = undefined;
    useStore.setState({ parked });
    closeLearn();
  } else if (!setAside) {
    // Something has opened the lesson's files again, as "Go back" does after an example. The visit goes on.
    setAside = interrupted?.session === before.session ? interrupted.setAside : before;
    park(setAside);
    location.hash = lessonUrl(owner.id ?? '');
  } else if (owner.id && session === before.session && workspace !== before.workspace) {
    const { files, dir, patchType } = workspace;
    const texts = Object.entries(files).filter(([, content]) => typeof content === 'string');
    record(owner.id, { draft: { files: Object.fromEntries(texts), dir, patchType } });
  }
});
