export const packetsResolvers = [];
