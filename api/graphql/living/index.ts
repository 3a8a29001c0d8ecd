export const livingResolvers = [];
