import { type FormEvent, type ReactNode, useId, useMemo, useState } from 'react';
import type { Diagnostic } from '../../engine/api.ts';
import { joinPath } from '../../engine/exports/files.ts';
import { foldersAbove } from '../../workspace/confine.ts';
import { change } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { Button } from '../ui/Button.tsx';
import { pathsOf } from '../ui/paths.ts';
import './builds.css';

type Question = NonNullable<Diagnostic['asks']>;

/** Takes the answer to something that the files cannot tell. */
export default function AnswerForm({ asks }: { asks: Question }): ReactNode {
  return asks.field === 'sources' ? <SourceForm asks={asks} /> : <VariableForm asks={asks} />;
}

function answer({ field, key }: Question, value: string): void {
  change(`Set ${key}`, { [field]: { ...useStore.getState().workspace[field], [key]: value } });
}

function VariableForm({ asks }: { asks: Question }): ReactNode {
  const [value, setValue] = useState('');
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    answer(asks, value);
  };
  return (
    <form className="answer-form" onSubmit={submit}>
      <input
        className="field"
        aria-label={`Value of ${asks.key}`}
        placeholder={`Value of ${asks.key}`}
        autoComplete="off"
        spellCheck={false}
        value={value}
        onChange={({ target }) => setValue(target.value)}
      />
      <Button small type="submit" variant="primary" disabled={value === ''}>
        Use this value
      </Button>
      <p className="muted">It is saved in this browser only, and masked in links and reports.</p>
    </form>
  );
}

function SourceForm({ asks }: { asks: Question }): ReactNode {
  const id = useId();
  const files = useStore(({ workspace }) => workspace.files);
  const folders = useMemo(() => new Set(pathsOf(files).flatMap(foldersAbove)), [files]);
  const [typed, setTyped] = useState('');
  const folder = joinPath(typed.trim());
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    answer(asks, folder);
  };
  return (
    <form className="answer-form" onSubmit={submit}>
      <Button small variant="primary" onClick={() => answer(asks, '.')}>
        It is this repository
      </Button>
      <input
        className="field"
        aria-label={`Folder that holds ${asks.key}`}
        placeholder="Or the folder of its copy"
        list={id}
        spellCheck={false}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <datalist id={id}>
        {[...folders].map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
      <Button small type="submit" disabled={!folders.has(folder)}>
        Use this folder
      </Button>
    </form>
  );
}
