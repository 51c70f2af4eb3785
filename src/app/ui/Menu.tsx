import type { LucideIcon } from 'lucide-react';
import { type ReactNode, type RefObject, Suspense, useRef, useState } from 'react';
import { Button, type ButtonProps, IconButton } from './Button.tsx';
import { lazy } from './lazy.ts';
import './Menu.css';

const MenuPopup = lazy(() => import('./MenuPopup.tsx'));

interface MenuAction {
  label: string;
  /** A second line. */
  detail?: string;
  icon?: LucideIcon;
  checked?: boolean;
  disabled?: boolean;
  onSelect(): void;
}

export type MenuItem = MenuAction | { heading: string } | 'separator';

interface Props extends ButtonProps {
  label: string;
  items: readonly MenuItem[];
  iconOnly?: boolean;
  /** What gets the focus when the menu closes, if not its button. */
  focusAfter?: RefObject<HTMLElement | null>;
}

/** A button that opens a menu. The menu's code loads at the first click. */
export function Menu({ label, items, iconOnly, focusAfter, icon, children, ...rest }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const props = {
    ref: button,
    'aria-haspopup': 'menu',
    'aria-expanded': open,
    onClick: () => setOpen(!open),
    ...rest,
  } as const;

  const close = (): void => {
    setOpen(false);
    (focusAfter ?? button).current?.focus();
  };

  return (
    <span className="menu-anchor">
      {iconOnly && icon ? (
        <IconButton icon={icon} label={label} {...props} />
      ) : (
        <Button variant="ghost" icon={icon} {...props}>
          {children ?? label}
        </Button>
      )}
      <Suspense>{open && <MenuPopup label={label} items={items} onClose={close} />}</Suspense>
    </span>
  );
}
