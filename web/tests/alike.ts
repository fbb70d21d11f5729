/** The comparison of pictures. */

import type { PNG } from "pngjs";

type Picture = Pick<PNG, "data" | "width">;

/** A pixel differs if a channel is off by more than rounding and a driver's choice of samples explain. */
const LEVELS = 24;
const CHANNELS = [0, 1, 2];

/**
 * Why a picture is not the wanted one, whose top left pixel is taken for the background. A shift of a few percent makes no
 * pixel differ, so over the drawn pixels that agree, the sums of each channel must also agree to 1.5%.
 */
export function fault(shown: Picture, wanted: Picture): string | undefined {
  if (shown.width !== wanted.width || shown.data.length !== wanted.data.length) return "the sizes differ";
  const level = ({ data }: Picture, pixel: number, channel: number) => data.readUInt8(4 * pixel + channel);
  const parts = (pixel: number, other: Picture, otherPixel: number) =>
    CHANNELS.some((part) => Math.abs(level(wanted, pixel, part) - level(other, otherPixel, part)) > LEVELS);

  const pixels = Array.from({ length: wanted.data.length / 4 }, (_, pixel) => pixel);
  const drawn = pixels.filter((pixel) => parts(pixel, wanted, 0));
  if (drawn.length <= 200) return `the wanted picture has only ${drawn.length} drawn pixels`;
  const differing = pixels.filter((pixel) => parts(pixel, shown, pixel)).length;
  if (differing >= 0.02 * drawn.length) return `${differing} pixels differ, and ${drawn.length} are drawn`;

  const agreeing = drawn.filter((pixel) => !parts(pixel, shown, pixel));
  for (const channel of CHANNELS) {
    const sum = (picture: Picture) =>
      agreeing.reduce((all, pixel) => all + level(picture, pixel, channel), 0);
    // A tenth of a level allows for rounding in a channel that is nearly off.
    if (Math.abs(sum(shown) - sum(wanted)) > Math.max(0.015 * sum(wanted), agreeing.length / 10))
      return `channel ${channel} sums to ${sum(shown)} and ${sum(wanted)}`;
  }
  return undefined;
}
