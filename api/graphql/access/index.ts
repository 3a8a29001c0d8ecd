export const accessResolvers = [];
