
# Bash falls back on files only when nothing else fits, so a bundled name would hide them.
_houserules() {
    _houserules_words "$@"

    local word=${COMP_WORDS[COMP_CWORD]}
    local previous=${COMP_WORDS[COMP_CWORD - 1]}
    if [[ $COMP_CWORD -lt 2 || ${#COMPREPLY[@]} -eq 0 || $word == -* || $previous == --bots ]]; then
        return 0
    fi
    case ${COMP_WORDS[1]} in
        completions | games | help) return 0 ;;
    esac

    local file
    while IFS= read -r file; do
        COMPREPLY+=("$file")
        # This has spaces escaped, and a slash put after a folder.
        compopt -o filenames 2> /dev/null
    done < <(compgen -f -- "$word")
    return 0
}
