import { hasRole, type Role, roles } from "@cellwright/protocol/rules/roles";
import { useMe } from "../api/me.ts";
import { Select } from "../parts/form.tsx";

export const asRole = (text: string): Role => roles.find((role) => role === text) ?? "viewer";

/** The roles that this person may give: their own and those under it. */
export function RoleOptions() {
  const me = useMe();
  return roles.filter((role) => hasRole(me, role)).map((role) => <option key={role}>{role}</option>);
}

/** The field `role`. */
export function RoleField({ initial }: { initial: Role }) {
  return (
    <Select label="Role" name="role" defaultValue={initial}>
      <RoleOptions />
    </Select>
  );
}
