export const callsResolvers = [];
