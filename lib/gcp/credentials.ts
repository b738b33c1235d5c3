import type { AuthClient } from 'google-auth-library';
import { ComputeError } from './errors';

const SCOPES = ['https://www.googleapis.com/auth/cloud-platform'];
const SERVICE_ACCOUNT = /^[\w.-]+@[\w.-]+\.gserviceaccount\.com$/;

export type Authorise = () => Promise<Record<string, string>>;

/**
 * Application Default Credentials. Nothing is looked for until the first call, and a failure is not kept, so
 * that signing in needs no restart.
 */
export function googleCredentials(impersonate?: string, iamEndpoint?: string): Authorise {
  let client: Promise<AuthClient> | undefined;
  return async () => {
    try {
      client ??= findClient(impersonate, iamEndpoint);
      return Object.fromEntries(await (await client).getRequestHeaders());
    } catch (error) {
      client = undefined;
      throw error instanceof ComputeError ? error : tokenError(error, impersonate);
    }
  };
}

async function findClient(impersonate?: string, endpoint?: string): Promise<AuthClient> {
  if (impersonate && !SERVICE_ACCOUNT.test(impersonate))
    throw credentialsError(
      `"${impersonate}" is not a service account. Give its address, such as plumbline@my-project.iam.gserviceaccount.com.`,
    );
  const { GoogleAuth, Impersonated } = await import('google-auth-library');
  // Every call names its project. Without one here, the library would run gcloud to find a default.
  const auth = new GoogleAuth({ scopes: SCOPES, projectId: '-' });
  // The library ignores this setting on a machine that looks like one of Google's.
  if (process.env.METADATA_SERVER_DETECTION === 'none') auth._checkIsGCE = async () => false;
  const sourceClient = await auth.getClient().catch(() => {
    throw missingCredentials();
  });
  if (!impersonate) return sourceClient;
  return new Impersonated({ sourceClient, targetPrincipal: impersonate, targetScopes: SCOPES, endpoint });
}

/** The library's own message is left out: for a malformed key file it quotes the file. */
function missingCredentials(): ComputeError {
  const file = process.env.GOOGLE_APPLICATION_CREDENTIALS;
  return credentialsError(
    file
      ? `GOOGLE_APPLICATION_CREDENTIALS names ${file}, which is missing or is not a Google credentials file.`
      : 'No Google credentials were found. Run "gcloud auth application-default login" where Plumbline runs, attach a service account, or set GOOGLE_APPLICATION_CREDENTIALS.',
  );
}

function tokenError(error: unknown, impersonate?: string): ComputeError {
  const said = error instanceof Error ? error.message : String(error);
  return credentialsError(
    impersonate
      ? `Plumbline could not act as ${impersonate}. Its own credentials need roles/iam.serviceAccountTokenCreator on that account, and iamcredentials.googleapis.com must be enabled. (${said})`
      : `The Google credentials gave no token. If they have expired, run "gcloud auth application-default login" again. (${said})`,
  );
}

const credentialsError = (message: string): ComputeError =>
  new ComputeError({ reason: 'credentials', message });
