import { Check } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import type { MenuItem } from './Menu.tsx';

interface Props {
  label: string;
  items: readonly MenuItem[];
  onClose(): void;
}

export default function MenuPopup({ label, items, onClose }: Props): ReactNode {
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      {/* Radix places a menu by its own trigger, so one is laid over the real button. */}
      <DropdownMenu.Trigger asChild>
        <span className="menu-trigger" aria-hidden />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          aria-label={label}
          aria-labelledby={undefined}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          loop
          tabIndex={0}
          onCloseAutoFocus={(event) => event.preventDefault()}
        >
          {items.map((item, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: separators have nothing else to go by
            <Entry key={index} item={item} />
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Entry({ item }: { item: MenuItem }): ReactNode {
  if (item === 'separator') return <DropdownMenu.Separator className="menu-separator" />;
  if ('heading' in item) return <DropdownMenu.Label className="menu-heading">{item.heading}</DropdownMenu.Label>;

  const { label, detail, icon: Icon, checked, disabled, onSelect } = item;
  const content = (
    <>
      {checked !== undefined && <Check size={14} aria-hidden visibility={checked ? 'visible' : 'hidden'} />}
      {Icon && <Icon size={14} aria-hidden />}
      <span>
        {label}
        {detail && <span className="menu-detail">{detail}</span>}
      </span>
    </>
  );
  const props = { className: 'menu-item', disabled, onSelect };
  return checked === undefined ? (
    <DropdownMenu.Item {...props}>{content}</DropdownMenu.Item>
  ) : (
    <DropdownMenu.CheckboxItem checked={checked} {...props}>
      {content}
    </DropdownMenu.CheckboxItem>
  );
}
