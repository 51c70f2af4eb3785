import { Eraser, SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { change } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { Menu } from '../ui/Menu.tsx';

/** What the user has answered, where it can be taken back. */
export default function GivenValues(): ReactNode {
  const sources = useStore(({ workspace }) => workspace.sources);
  const variables = useStore(({ workspace }) => workspace.variables);
  const items = Object.entries({ sources, variables }).flatMap(([field, answers = {}]) =>
    Object.entries(answers).map(([key, value]) => ({
      label: `Forget ${key}`,
      detail: field === 'sources' ? `The source in the folder ${value}` : 'A variable',
      icon: Eraser,
      onSelect() {
        const rest = Object.entries(answers).filter(([other]) => other !== key);
        change(`Forget ${key}`, { [field]: rest.length > 0 ? Object.fromEntries(rest) : undefined });
      },
    })),
  );
  if (items.length === 0) return null;
  return (
    <Menu small icon={SlidersHorizontal} label="Values that you gave" items={items}>
      {items.length} given
    </Menu>
  );
}
