// What the real server cannot record: what Patchlab says it did not check, and that bad input never breaks it.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OVEN_DEFINITION, oven, ovenDefinition } from '../../testing/oven.ts';
import { NOWHERE } from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import { Refusal } from '../api/refusal.ts';
import { Server } from '../server/server.ts';

const targetOf = (server, { apiVersion, kind, metadata }) => ({
  kind: server.kindOf(apiVersion, kind),
  namespace: 'default',
  name: metadata.name,
});

function created(server, ...objects) {
  const options = { manager: 'test', fieldValidation: 'Warn' };
  return objects.map((object) => server.create(targetOf(server, object), fromPlain(object, NOWHERE), options)).at(-1);
}

function withRule(rule, spec) {
  const properties = { name: { type: 'string' }, sizes: { type: 'array', items: { type: 'integer' } } };
  return created(new Server(), ovenDefinition({ properties, 'x-kubernetes-validations': [{ rule }] }), oven(spec));
}

test('a rule that passes leaves nothing unchecked', () => {
  expect(withRule("self.name == 'a'", { name: 'a' }).unchecked).toEqual([]);
});

test.each(['semver(self.name).major() > 9', 'self.sizes.all(i, size, size > 9)'])(
  '%s is reported as not checked',
  (rule) => {
    expect(withRule(rule, { name: '1.0.0', sizes: [1] }).unchecked).toEqual([
      { path: ['spec'], what: `the rule \`${rule}\`` },
    ]);
  },
);

test('so is a rule that would take too many steps', () => {
  const rule = 'self.sizes.all(a, self.sizes.all(b, self.sizes.all(c, self.sizes.all(d, d == 0))))';
  expect(withRule(rule, { sizes: Array(300).fill(0) }).unchecked).toHaveLength(1);
});

test('a pattern in a rule does not backtrack', () => {
  expect(() => withRule("self.name.matches('^(a+)+$')", { name: `${'a'.repeat(80)}b` })).toThrow('failed rule');
});

test('deleting a definition deletes its resources', () => {
  const server = new Server();
  created(server, OVEN_DEFINITION, oven());
  server.delete(targetOf(server, OVEN_DEFINITION));
  expect(server.kindOf('bakery.test/v1', 'Oven')).toBeUndefined();
  created(server, OVEN_DEFINITION);
  expect(server.find(targetOf(server, oven()))).toBeUndefined();
});

test('any schema and any resource are stored or refused', () => {
  const keyword = fc.constantFrom(
    ...'type items properties additionalProperties required default enum oneOf not pattern format x-kubernetes-list-type x-kubernetes-validations x-kubernetes-embedded-resource constructor'.split(
      ' ',
    ),
  );
  const { value, map } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, '', 'object', 'array', 'map'),
      fc.array(tie('value'), { maxLength: 2 }),
      tie('map'),
    ),
    map: fc.dictionary(keyword, tie('value'), { maxKeys: 2 }),
  }));
  const property = fc.property(map, value, (schema, spec) => {
    try {
      created(new Server(), ovenDefinition(schema), oven(spec));
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
