/** How much deeper than a line the next one starts. The first rule that matches the text before the cursor counts. */
export const INDENT_RULES: readonly { beforeText: RegExp; spaces: number }[] = [3, 2, 1, 0].flatMap((dashes) => {
  const rule = (rest: string, spaces: number) => ({
    beforeText: new RegExp(String.raw`^\s*(?:- ){${dashes}}${rest}`),
    spaces: 2 * dashes + spaces,
  });
  const key = String.raw`(?:"[^"]*"|'[^']*'|[^\s"'#{[-][^#]*?):`;
  const end = String.raw`\s*(?:\s#.*)?$`;
  const blockScalar = String.raw`[|>][-+\d]{0,2}`;
  return [
    rule(`${key}(?: +&\\S+)?(?: +${blockScalar})?${end}`, 2),
    // Under the key of a list item, or for `- |` under the bar.
    ...(dashes > 0 ? [rule(`(?:${key} |${blockScalar}${end})`, 0)] : []),
  ];
});
