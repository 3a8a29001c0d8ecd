export const runsResolvers = [];
