# Defines install_tools, which fills in what the checks need beside Rust. Expects $cache.

install_debian_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# Takes a folder in the cache, the program that shows it to be complete, and the package.
install_from_conda_forge() {
  [[ -x "$cache/$1/bin/$2" ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, which fetches $3, or put $2 in $cache/$1/bin." >&2
    return 1
  fi
  rm -rf "${cache:?}/$1"
  micromamba create -y -q -p "$cache/$1" -c conda-forge "$3"
}

install_tools() {
  install_debian_packages chromium fonts-liberation postgresql nginx wrk iproute2 poppler-utils python3-venv \
    sqlite3 openssl fonts-wqy-microhei fonts-lohit-deva fonts-tlwg-loma-otf
  # Debian's Node is too old for the Inspector, and its docker-compose predates the Compose specification.
  install_from_conda_forge node node nodejs=24
  install_from_conda_forge compose docker-compose docker-compose
  if ! "$cache/venv/bin/python" -c "import schemathesis, aiosmtpd, mloda" 2>/dev/null; then
    /usr/bin/python3 -m venv --clear "$cache/venv"
    # Exact versions, because a seed gives the same cases only within one.
    "$cache/venv/bin/pip" install --quiet schemathesis==4.32.5 hypothesis==6.179.0 aiosmtpd==1.4.6 \
      mloda-community-german-ledger==0.11.0
  fi
  (cd e2e && npm ci --no-audit --no-fund)
}
