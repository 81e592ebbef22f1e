import { LISTENER_FD, TAKE_OVER } from './handover.ts';

/** After this many servers in a row have ended without serving anyone, the standby waits to be woken. */
export const MAX_FAILURES = 5;

/**
 * It is part of the bundle, so that it goes on working while the package is replaced. It and the paths come through
 * the environment: in its arguments, a `pkill -f` that is meant for the server would match it too.
 */
export const STANDBY_SCRIPT = `
node=$PROGRAMA_STANDBY_NODE package=$PROGRAMA_STANDBY_PACKAGE log=$PROGRAMA_STANDBY_LOG
wake=$PROGRAMA_STANDBY_WAKE claim=$PROGRAMA_STANDBY_CLAIM socket=$PROGRAMA_STANDBY_SOCKET
unset PROGRAMA_STANDBY PROGRAMA_STANDBY_NODE PROGRAMA_STANDBY_PACKAGE PROGRAMA_STANDBY_LOG
unset PROGRAMA_STANDBY_WAKE PROGRAMA_STANDBY_CLAIM PROGRAMA_STANDBY_SOCKET
generation=$1 failures=$2
shift 2

# A line says that the server has served someone. The end says that it has died.
while read -r _; do failures=0; done

hold() {
  echo "standby: ${MAX_FAILURES} servers in a row have failed. The programs are held until programa is run" >>"$log"
  command -p rm -f "$wake"
  until command -p mkfifo -m 600 "$wake"; do command -p sleep 10; done
  # Without the socket, callers are refused and not left waiting.
  exec 0<>"$wake" ${LISTENER_FD}</dev/null
  read -r node
  read -r package
  exec 0</dev/null
  command -p rm -f "$wake"
}

while :; do
  [ -w "$log" ] || log=/dev/null
  # A server that dies while it replaces its standby leaves two. The first to get here takes over.
  generation=$((generation + 1))
  command -p mkdir "$claim$generation" || [ ! -d "$claim$generation" ] || exit
  command -p rmdir "$claim$((generation - 2))"
  case $failures in
    0) ;;
    1) command -p sleep 0.1 ;;
    2) command -p sleep 0.3 ;;
    ${MAX_FAILURES}) hold; failures=0 ;;
    *) command -p sleep 1 ;;
  esac
  [ -n "$node" ] || { command -p rmdir "$claim$generation" "$claim$((generation - 1))"; exit; }
  failures=$((failures + 1))
  "$node" "$package/dist/server.cjs" "$socket" ${TAKE_OVER} "$generation" "$failures" $$ "$@" 2>>"$log"
done
`;
