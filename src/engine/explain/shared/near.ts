export * from '../../near.ts';
