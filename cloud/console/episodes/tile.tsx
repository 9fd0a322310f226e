import type { ReactNode } from "react";
import { Picture } from "../frames/picture.tsx";
import { Badge, type Status } from "../parts/badge.tsx";
import { Link } from "../shell/link.tsx";
import { routes } from "../shell/routes.ts";

interface TileProps {
  episode: string;
  picture: string | null;
  /** Retention has taken the picture. */
  removed?: boolean;
  status: Status;
  title: string;
  about?: ReactNode;
  shortfall: string | undefined;
}

/** One episode in a gallery. */
export function Tile({ episode, picture, removed, status, title, about, shortfall }: TileProps) {
  return (
    <li>
      <Link className="card tile" href={routes.episode(episode)}>
        {removed ? (
          <span className="picture">Recording removed</span>
        ) : (
          <Picture blob={picture} alt="" width={320} />
        )}
        <span className="tile-body">
          <Badge {...status} />
          <strong>{title}</strong>
          {about && <span className="muted small">{about}</span>}
          <span className="small shortfall">{shortfall}</span>
        </span>
      </Link>
    </li>
  );
}
