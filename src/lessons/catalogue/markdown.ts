// docs/errors.md.

import { DEPLOYMENT } from '../../engine/exports/explain.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type CatalogueEntry, messagesOf, SECTIONS, SPEAKERS } from './catalogue.ts';

const INTRODUCTION = `<!-- Written by \`npm run docs:errors\` from the entries in src/engine/explain/rules/. -->

# Errors and surprises

Every code that Patchlab reports, with its cause, the words of the real tools, and an example. In a message, \`…\` stands
for a part that varies. kustomize and kubectl share their JSON patch library, so both print its messages. An entry with
no message from either is a build that succeeds.

The code \`unexplained\` has no entry. It means that Patchlab met a bug of its own while it checked a build: please report it.

In the page, **Look up an error** finds the entry for a pasted message and opens its example.

Where an example leaves out \`app.yaml\` or \`resource.yaml\`, it is this Deployment:

\`\`\`yaml
${DEPLOYMENT}\`\`\``;

export function catalogueMarkdown(): string {
  const sections = SECTIONS.flatMap(({ title, entries }) => [
    `## ${title}`,
    ...codesOf(entries).flatMap((code) => [
      `### ${code}`,
      ...entries.filter((entry) => entry.code === code).map(entryMarkdown),
    ]),
  ]);
  const contents = SECTIONS.map(
    ({ title, entries }) =>
      `- **${title}:** ${codesOf(entries)
        .map((code) => `[${code}](#${code})`)
        .join(', ')}`,
  );
  return `${[INTRODUCTION, contents.join('\n'), ...sections].join('\n\n')}\n`;
}

function codesOf(entries: readonly CatalogueEntry[]): string[] {
  return [...new Set(entries.map(({ code }) => code))];
}

function entryMarkdown(entry: CatalogueEntry): string {
  const { title, explanation } = entry;
  const messages = messagesOf(entry).map(
    ({ speaker, text }) => `- ${SPEAKERS[speaker]}: ${text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``}`,
  );
  return [`**${title}.** ${explanation}`, messages.join('\n'), exampleMarkdown(entry.example)]
    .filter(Boolean)
    .join('\n\n');
}

function exampleMarkdown({ mode, dir, via, patchType, files }: Workspace): string {
  const build = via ? ['patchlab build', ...via].join(' --via ') : `kustomize build ${dir}`;
  const command =
    mode === 'kubectl' ? `kubectl patch --type ${patchType}` : mode === 'cluster' ? 'sh commands.sh' : build;
  const texts = Object.entries(files).flatMap(([path, text]) => (text === DEPLOYMENT ? [] : `# ${path}\n${text}`));
  return `<details><summary>Example: <code>${command}</code></summary>\n\n\`\`\`yaml\n${texts.join('\n')}\`\`\`\n\n</details>`;
}
