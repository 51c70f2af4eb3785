// `kustomize edit set image` (kustomize: kustomize/commands/edit/set/setimage.go).
import { fail } from '../../failure.ts';
import { type Decoded, scalarOf } from '../../kustomize/decoding/shape.ts';
import type { IMAGE } from '../../kustomize/kustomization/fields.ts';
import { splitImage } from '../../kustomize/transformers/image-name.ts';
import { mapNode, type Node, type Scalar, stringNode } from '../../yaml/node.ts';

type OwnEntry = Decoded<typeof IMAGE>;

export type Override = Readonly<Record<'name' | (typeof PARTS)[number], string>>;

const PARTS = ['newName', 'newTag', 'digest'] as const;

/** In place of a part, it keeps that of the folder's own entry. */
export const KEEP = '*';

/** `name=newName:newTag@digest`, or `name:newTag@digest`. */
export function parseOverride(text: string): Override {
  const cut = text.indexOf('=');
  const { name, tag: newTag, digest } = splitImage(text.slice(cut + 1));
  return cut > 0 ? { name: text.slice(0, cut), newName: name, newTag, digest } : { name, newName: '', newTag, digest };
}

export function overrideText({ name, newName, newTag, digest }: Override): string {
  return name + (newName && `=${newName}`) + (newTag && `:${newTag}`) + (digest && `@${digest}`);
}

export function checkedOverride(at: Scalar): Scalar {
  return parseOverride(at.text).name === at.text ? fail({ kind: 'argocd-image-invalid', at }) : at;
}

/** The entries by name. An override takes the place of the folder's entry whole. */
export function withOverrides(ownEntries: readonly OwnEntry[], overrides: readonly Scalar[]): Map<string, Node> {
  // Of the folder's own entries for one name, the first is kept.
  const own = new Map(ownEntries.toReversed().map((entry) => [entry.name, entry]));
  const entries = new Map<string, Node>([...own].map(([name, { node }]) => [name, node]));
  for (const at of overrides) {
    const override = parseOverride(at.text);
    const { name } = override;
    const kept = own.get(name);
    const parts = PARTS.flatMap((part): [string, Scalar][] => {
      const value = override[part] === KEEP ? kept && scalarOf(kept, part) : stringNode(override[part], at);
      return value?.text ? [[part, value]] : [];
    });
    const fields: [string, Scalar][] = [['name', stringNode(name, at)], ...parts];
    entries.set(
      name,
      mapNode(
        fields.map(([key]) => stringNode(key, at)),
        fields.map(([, value]) => value),
        at,
      ),
    );
  }
  return entries;
}
