import {
  CircleAlert,
  CircleCheck,
  CircleHelp,
  CircleMinus,
  CirclePlus,
  CircleX,
  Crosshair,
  Lock,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict, VerdictKind } from '../../engine/exports/compare.ts';
import { Prose } from '../ui/Prose.tsx';
import './VerdictLabel.css';

const LOOKS: Record<VerdictKind, readonly [LucideIcon, string]> = {
  works: [CircleCheck, 'Works'],
  fails: [CircleX, 'Fails'],
  conflicts: [Lock, 'Conflicts'],
  unchecked: [CircleHelp, 'Not fully checked'],
  'invalid-resource': [CircleHelp, 'The resource is invalid'],
  'loses-data': [TriangleAlert, 'Silently loses data'],
  'loses-change': [TriangleAlert, 'Silently loses a change'],
  warns: [CircleAlert, 'Has a problem'],
  lenient: [CircleAlert, 'Needs a lenient tool'],
  'changes-nothing': [CircleMinus, 'Changes nothing'],
  'wrong-item': [Crosshair, 'Hits the wrong item'],
  'adds-extras': [CirclePlus, 'Adds too much'],
};

export function VerdictLabel({ verdict: { kind, detail } }: { verdict: Verdict }): ReactNode {
  const [Icon, label] = LOOKS[kind];
  return (
    <span className="verdict" data-verdict={kind}>
      <strong>
        <Icon size={14} aria-hidden />
        {label}
      </strong>{' '}
      {detail && <Prose text={detail} />}
    </span>
  );
}
