export type FluxFailure = never;
