import * as z from 'zod';
import type { Image, Placement } from '../../vt/images/image.ts';
import { defineMethod } from './define.ts';
import { execText, surfaceId } from './params.ts';
import { count, text } from './shapes.ts';

export const imageMethods = [
  defineMethod({
    name: 'client.image',
    description: 'Get the placement that has this key in its tiles, with one part of the bytes of its image.',
    effect: 'read',
    params: () => ({ key: z.int().min(0), part: z.int().min(0), deflate: z.boolean() }),
    result: () => ({ placement: z.custom<Placement>(), partCount: count, base64: text }),
  }),
  defineMethod({
    name: 'client.image_file',
    description:
      'Describe an image file that a markdown or review pane names. With `part`, get that part of its bytes.',
    effect: 'read',
    params: () => ({ surface_id: surfaceId, path: execText.min(1).max(4096), part: z.int().min(0).optional() }),
    result: () => ({ image: z.custom<Image>(), partCount: count, base64: text }),
  }),
] as const;
