export interface Notification {
  id: string;
  workspaceId: string;
  /** Null once its tab has closed. */
  surfaceId: string | null;
  title: string;
  subtitle: string;
  body: string;
  isRead: boolean;
  /** Unix seconds. */
  createdAt: number;
}
