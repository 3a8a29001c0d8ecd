export const outboundEntities = [];
