export const funnelsResolvers = [];
