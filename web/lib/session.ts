import { graphql } from './graphql';

/** What any page may need. The shell draws no page before it has come, so the hooks that read it never wait. */
export const SessionQuery = graphql(`
  query Session {
    viewer {
      name
      role
    }
    processorKinds {
      name
      type
      wording
      settingsSchema
      defaultBaseUrl
    }
  }
`);
