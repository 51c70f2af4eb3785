// Small helpers that the code outside the engine shares with it.
export { attempt, Stop } from '../failure.ts';
export { addTo, groupBy } from '../group.ts';
export { memoize } from '../memoize.ts';
export { shellQuote } from '../shell-quote.ts';
export { capitalised, code, counted, listed, valueText } from '../words.ts';
