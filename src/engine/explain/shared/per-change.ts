// Rules run on every keystroke, while most changes of a build stay the same objects from one run to the next. So a rule
// that checks each change does that once, and from then on looks only at the parts where it found something.
import type { Finding } from '../finding.ts';
import { textKey } from './patch-text.ts';

/** A finding as its first target words it, and every target that has it. */
export interface Shared<Target, Context> {
  readonly finding: Finding;
  readonly context: Context;
  readonly targets: Target[];
}

/** A part in which a check found something. `keys` is missing where the rest of the run has a say in the findings. */
interface Hit<Part> {
  readonly part: Part;
  readonly keys?: readonly string[];
}

/**
 * Makes a function that checks each part of what a patch did to each of its targets. A part that is clean is not checked
 * again, so the context may word a finding, but may withhold one only through `isIntended`.
 */
export function checkingChanges<Target extends object, Part, Context>(
  partsOf: (target: Target) => readonly Part[],
  check: (part: Part, context: Context) => readonly Finding[],
): (patches: readonly (readonly [Context, readonly Target[]])[]) => Shared<Target, Context>[] {
  const known = new WeakMap<Target, Hit<Part>[]>();
  return (patches) => {
    const shared = new Map<string, Shared<Target, Context>>();

    function report(part: Part, target: Target, context: Context): Hit<Part> | undefined {
      const findings = check(part, context);
      if (findings.length === 0) return undefined;
      for (const finding of findings.filter(({ isIntended }) => !isIntended)) {
        if (!shared.has(keyOf(finding))) shared.set(keyOf(finding), { finding, context, targets: [] });
        shared.get(keyOf(finding))?.targets.push(target);
      }
      return findings.some(({ isIntended }) => isIntended !== undefined)
        ? { part }
        : { part, keys: findings.map(keyOf) };
    }

    for (const [context, targets] of patches) {
      for (const target of targets) {
        const hits = known.get(target);
        if (!hits)
          known.set(
            target,
            partsOf(target).flatMap((part) => report(part, target, context) ?? []),
          );
        for (const { part, keys } of hits ?? []) {
          if (keys?.every((key) => shared.has(key))) for (const key of keys) shared.get(key)?.targets.push(target);
          else report(part, target, context);
        }
      }
    }
    return [...shared.values()];
  };
}

function keyOf({ code, at }: Finding): string {
  return `${code} ${textKey(at)} ${at.start}`;
}

/** What all of these checks find. It is a loop because it runs for every part, and `flatMap` is several times slower. */
export function findingsOfAll<Part, Context>(
  checks: readonly ((part: Part, context: Context) => readonly Finding[])[],
  part: Part,
  context: Context,
): Finding[] {
  const findings: Finding[] = [];
  for (const check of checks) for (const finding of check(part, context)) findings.push(finding);
  return findings;
}
