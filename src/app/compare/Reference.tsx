import { Check, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Behaviour } from '../../engine/exports/compare.ts';
import { useCall } from '../store/use-call.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Prose } from '../ui/Prose.tsx';
import { plural } from '../ui/plural.ts';
import './Reference.css';

const MOST_KINDS = 5;
const MOST_ROWS = 6;

export default function Reference({ onClose }: { onClose(): void }): ReactNode {
  const [query, setQuery] = useState('');
  const found = useCall('mergeReference', [query], []);
  const description =
    'In a strategic merge, kustomize goes by the schema of Kubernetes 1.21 and kubectl by that of 1.34. Server-side apply goes by the list types of 1.34.';

  return (
    <Dialog wide title="Which lists merge?" description={description} onClose={onClose}>
      {/* A one-line field would drop the line breaks of pasted YAML. */}
      <textarea
        className="field reference-query"
        rows={Math.min(query.split('\n').length, MOST_ROWS)}
        spellCheck={false}
        aria-label="Field or kind"
        placeholder="envFrom, Service ports, a pointer, or pasted YAML"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        onKeyDown={(event) => event.key === 'Enter' && !query.includes('\n') && event.preventDefault()}
      />
      <p className="muted" role="status">
        {found && summaryOf(found.entries.length, found.total)}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus */}
      <div className="reference" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Field</th>
              <th scope="col">kustomize</th>
              <th scope="col">kubectl</th>
              <th scope="col">Server-side apply</th>
            </tr>
          </thead>
          <tbody>
            {found?.entries.map(({ parentPath, field, kinds, kustomize, kubectl, apply }) => (
              <tr key={`${kinds[0]} ${parentPath}${field} ${kustomize.text} ${kubectl.text} ${apply.text}`}>
                <th scope="row">
                  <code>
                    <span className="muted">{parentPath}</span>
                    <strong>{field}</strong>
                  </code>
                  <small className="muted" title={kinds.join(', ')}>
                    {kinds.slice(0, MOST_KINDS).join(', ')}
                    {kinds.length > MOST_KINDS && ` and ${kinds.length - MOST_KINDS} more`}
                  </small>
                </th>
                <BehaviourCell {...kustomize} />
                <BehaviourCell {...kubectl} />
                <BehaviourCell {...apply} />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Dialog>
  );
}

function summaryOf(shown: number, total: number): string {
  if (total > 0)
    return shown < total ? `The first ${shown} of ${plural(total, 'field')}.` : `${plural(total, 'field')}.`;
  return 'No list of a built-in kind matches. Other fields need no schema: maps merge key by key, and plain values are replaced. On a custom resource kustomize replaces every list, kubectl refuses the patch, and server-side apply goes by the list types in its CRD.';
}

function BehaviourCell({ merges, text }: Behaviour): ReactNode {
  const Icon = merges ? Check : X;
  return (
    <td data-merges={merges}>
      <Icon size={13} aria-hidden /> <Prose text={text} />
    </td>
  );
}
