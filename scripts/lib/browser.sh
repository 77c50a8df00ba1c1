# shellcheck shell=bash
# Chromium and Firefox for the browser tests.

# wrap_browser PROGRAM WRAPPER. A machine with no desktop has no fonts of its own.
wrap_browser() {
  echo "<fontconfig><dir>${debs:?}/usr/share/fonts</dir><dir>/usr/share/fonts</dir></fontconfig>" \
    >"${debs:?}/fonts.conf"
  wrap_program "$1" "$2" "FONTCONFIG_FILE=$debs/fonts.conf"
}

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
  wrap_browser "$program" "$CHROMIUM"
}

# Sets FIREFOX, unless it is set: to the system's, else to the distribution's
# package unpacked in the cache, else to conda-forge's.
use_firefox() {
  FIREFOX=${FIREFOX:-$(command -v firefox-esr || true)}
  export FIREFOX
  [[ -n $FIREFOX ]] && return
  FIREFOX=${cache:?}/bin/firefox
  [[ -x $FIREFOX ]] && return
  local program=${debs:?}/usr/lib/firefox-esr/firefox-esr
  apt_update
  if apt_has firefox-esr; then
    unpack_debs firefox-esr fonts-dejavu-core
  else
    # Ubuntu ships Firefox only as a snap too.
    conda_install firefox=157.0
    program=$(conda_prefix firefox=157.0)/bin/firefox
    unpack_debs libgtk-3-0 libasound2-dev libx11-xcb1 fonts-dejavu-core
  fi
  wrap_browser "$program" "$FIREFOX"
}
