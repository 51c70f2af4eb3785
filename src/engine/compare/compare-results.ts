import { addressKey, lookUp } from '../derive/address.ts';
import { orderText, placeName } from '../derive/address-words.ts';
import { type Difference, differencesBetween } from '../derive/differences.ts';
import { groupBy } from '../group.ts';
import { listed, sentence, valueText } from '../words.ts';
import { sameValue } from '../yaml/equal.ts';
import { type Mechanism, mechanismAt } from './mechanisms.ts';
import type { ComparedPatch, Effect } from './run-patches.ts';
import { WAY_NAMES, type Way } from './ways.ts';

/** Where the patches' results differ and why. Its texts put code between backticks. */
export interface ResultComparison {
  readonly summary: string;
  readonly places: readonly DifferingPlace[];
  /** How many more places differ than are listed. */
  readonly omitted: number;
}

interface DifferingPlace {
  readonly name: string;
  /** Each follows the patch's name: "drops it: it replaces all of `args`, because it has no merge key". */
  readonly outcomes: readonly { readonly type: Way; readonly text: string }[];
}

type Applied = ComparedPatch & { readonly effect: Effect };

const MOST_PLACES = 6;

const ALL: Readonly<Record<number, string>> = { 3: 'all three', 4: 'all four' };

export function compareResults(patches: readonly ComparedPatch[]): ResultComparison {
  const applied = patches.filter((patch): patch is Applied => patch.effect !== undefined);
  const pairs = applied.flatMap((one, index) => applied.slice(index + 1).map((other) => [one, other] as const));
  const found = pairs.map(([one, other]) => differencesBetween(one.effect.after, other.effect.after));
  const differences = [
    ...new Map(found.flat().map((difference) => [addressKey(difference.address), difference])).values(),
  ];
  const firstAlike = (patch: Applied): Way =>
    (pairs.find(([, other], index) => other === patch && found[index]?.length === 0)?.[0] ?? patch).type;
  const groups = [...groupBy(applied, firstAlike).values()];
  const agreeing = groups.filter((group) => group.length > 1);
  const odd = groups.filter((group) => group.length === 1).flat();

  const names = (some: readonly ComparedPatch[]): string => listed(some.map(({ type }) => `the ${WAY_NAMES[type]}`));
  const failed = patches.filter((patch) => !patch.effect);
  const isResourceRefused = patches.some(({ result }) => result.trace.cluster?.start?.exit);
  const everyone = groups.length === 1 && failed.length === 0 && ALL[applied.length];
  const clauses = isResourceRefused
    ? ['the cluster refuses the resource itself, so there is nothing to patch']
    : [
        ...agreeing.map((group, index) =>
          index === 0
            ? `${everyone || names(group)} give the same result on this resource`
            : `${names(group)} agree on another`,
        ),
        agreeing.length > 0 && odd.length > 0 && `${names(odd)} ${odd.length > 1 ? 'differ' : 'differs'}`,
        agreeing.length === 0 && pairs.length > 0 && `${names(applied)} give different results`,
        failed.length > 0 && `${names(failed)} ${failed.length > 1 ? 'fail' : 'fails'}`,
        pairs.length === 0 && 'it takes two patches that apply to compare results',
      ];
  return {
    summary: clauses.flatMap((clause) => (clause ? sentence(clause) : [])).join(' '),
    places: differences.slice(0, MOST_PLACES).map((difference) => ({
      name: `${difference.kind === 'reordered' ? 'The order of ' : ''}${placeName(difference.address)}`,
      outcomes: applied.map(({ type, effect }) => ({ type, text: explainedOutcome(effect, difference) })),
    })),
    omitted: Math.max(0, differences.length - MOST_PLACES),
  };
}

function explainedOutcome(effect: Effect, difference: Difference): string {
  const mechanism = mechanismAt(effect, difference.address);
  return `${outcome(effect, difference, mechanism)}${mechanism ? `: it ${mechanism.text}` : ''}.`;
}

function outcome({ before, after }: Effect, { kind, address }: Difference, mechanism: Mechanism | undefined): string {
  const [old, value] = [lookUp(before, address), lookUp(after, address)];
  if (!value) return old ? 'drops it' : 'does not add it';
  if (kind === 'reordered') return `orders them ${orderText(value)}`;
  if (old && sameValue(old, value)) return mechanism?.overwrites ? 'keeps it only by repeating it' : 'keeps it';
  if (value.kind === 'scalar' && typeof address.at(-1) === 'string') return `sets it to ${valueText(value)}`;
  return old ? 'changes it' : 'adds it';
}
