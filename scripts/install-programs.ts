// Each run of the tests does this itself. Runs that start at the same time need it done before.
import { installPrograms } from '../test/support/programs';
import { installNode, installProviders } from '../test/support/versions';

installPrograms();
installProviders();
installNode();
