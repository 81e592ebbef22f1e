import type { ParamsOf } from '../methods/index.ts';
import { packagePath } from '../paths.ts';

export type Installation = ParamsOf<'system.restart'>;

/** The copy of programa that is running, for a server to hand over to. */
export const ownInstallation = (): Installation => ({ package_path: packagePath(), node_path: process.execPath });
