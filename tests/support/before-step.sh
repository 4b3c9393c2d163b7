# shellcheck shell=bash
# Bash reads this before each step under act. When a step fails, act closes its terminal without
# reading what is left there, so the error would now and then be missing from the log.
unset BASH_ENV
trap '[ $? = 0 ] || sleep 1' EXIT
