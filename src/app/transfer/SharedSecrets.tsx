import { type ReactNode, useState } from 'react';
import type { MaskedValue } from '../../workspace/secrets/listing.ts';
import type { ShareChoices } from '../../workspace/share/share.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { plural } from '../ui/plural.ts';
import { Check } from './Check.tsx';

interface Props {
  values: readonly MaskedValue[];
  unmasked: ShareChoices['unmasked'];
  onChange(unmasked: ShareChoices['unmasked']): void;
}

const FIRST_LISTED = 200;
const MOST_CHARACTERS = 80;

export function SharedSecrets({ values, unmasked, onChange }: Props): ReactNode {
  const [listed, setListed] = useState(FIRST_LISTED);
  if (values.length === 0) return null;
  const real = new Set(values.map(({ value }) => value).filter((value) => unmasked === 'all' || unmasked?.has(value)));
  const toggle = (value: string, mask: boolean): void =>
    onChange(new Set(mask ? [...real].filter((other) => other !== value) : [...real, value]));

  return (
    <section className="shared-values" aria-label="Masking">
      <header>
        <span>
          <strong>{plural(values.length - real.size, 'value')} masked.</strong>{' '}
          <span className="muted">Untick one to send it as it is.</span>
        </span>
        <Button small variant="ghost" onClick={() => onChange(real.size > 0 ? undefined : 'all')}>
          {real.size > 0 ? 'Mask all' : 'Mask none'}
        </Button>
      </header>
      <ul className="shared-files" aria-label="Masked values">
        {values.slice(0, listed).map(({ value, what, file, line, isName }) => (
          <li key={value}>
            <Check checked={!real.has(value)} onChange={(mask) => toggle(value, mask)}>
              <code className="truncate">{what === 'binary data' ? what : value.slice(0, MOST_CHARACTERS)}</code>
            </Check>
            {isName && (
              <span className="badge" title="It stays readable where it is a name">
                also a name
              </span>
            )}
            <span className="muted truncate" title={line > 0 ? `${file}:${line}: ${what}` : what}>
              {line > 0 ? `${file}:${line}` : `variable ${file}`}
            </span>
          </li>
        ))}
        {values.length > listed && (
          <li>
            <Button small variant="ghost" onClick={() => setListed(values.length)}>
              Show {values.length - listed} more
            </Button>
          </li>
        )}
      </ul>
      {real.size > 0 && (
        <Notice tone="warning">Anyone who gets this can read {plural(real.size, 'unticked value')}.</Notice>
      )}
    </section>
  );
}
