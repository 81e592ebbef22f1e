import { packagePath } from '../base/paths.ts';
import type { ParamsOf } from '../protocol/methods/index.ts';

export type Installation = ParamsOf<'system.restart'>;

/** The copy of programa that is running, for a server to hand over to. */
export const ownInstallation = (): Installation => ({ package_path: packagePath(), node_path: process.execPath });
