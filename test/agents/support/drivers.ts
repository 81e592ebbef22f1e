import type { Driver } from './driver.ts';

export const DRIVERS = Object.values(import.meta.glob<Driver>('../drivers/*.ts', { eager: true, import: 'default' }));

export const driverOf = (id: string): Driver => DRIVERS.find((driver) => driver.id === id);
