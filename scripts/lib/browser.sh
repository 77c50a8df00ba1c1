# shellcheck shell=bash
# A Chromium for the browser tests.

# Sets CHROMIUM, unless it is set: to the system's, else to the distribution's
# package unpacked in the cache, else to Playwright's own build.
use_chromium() {
  CHROMIUM=${CHROMIUM:-$(command -v chromium || true)}
  export CHROMIUM
  [[ -n $CHROMIUM ]] && return
  CHROMIUM=${cache:?}/bin/chromium
  [[ -x $CHROMIUM ]] && return
  local program=${debs:?}/usr/lib/chromium/chromium
  apt_update
  if apt_has chromium; then
    unpack_debs chromium chromium-common fonts-dejavu-core
  else
    # Ubuntu ships Chromium only as a snap, which takes root to install.
    say "Installing Playwright's Chromium in $cache/playwright"
    export PLAYWRIGHT_BROWSERS_PATH=$cache/playwright
    quietly playwright npx playwright install --no-shell chromium
    program=$(node -p 'require("@playwright/test").chromium.executablePath()')
    unpack_debs libnss3 libgbm1 libgtk-3-0 libasound2-dev fonts-dejavu-core
  fi
  # A machine with no desktop has no fonts of its own.
  echo "<fontconfig><dir>$debs/usr/share/fonts</dir><dir>/usr/share/fonts</dir></fontconfig>" \
    >"$debs/fonts.conf"
  wrap_program "$program" "$CHROMIUM" "FONTCONFIG_FILE=$debs/fonts.conf"
}
