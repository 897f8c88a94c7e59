# shellcheck shell=bash
# Starts the CLI for both launchers. Most of a small query's time goes to loading Spark's classes, so the
# first query leaves an archive of them in the user's cache, which later commands map into memory.

# Java's optimising compiler would spend as long on Spark's start as the query itself takes, so it waits for
# code that is really hot. Ciphers and hashes cannot wait, since only that compiler uses the CPU's instructions
# for them. The last flag keeps out MLlib's functions, which start Scala's reflection.
query_flags=(-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000
    -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=400000 -XX:CompileCommand=quiet
    '-XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.*::*,0.05'
    '-XX:CompileCommand=CompileThresholdScaling,sun.security.*::*,0.05'
    -Dspark.sql.extensions.test.loadFromCp=false)

# Java runs whatever the archive holds, so nobody else may be able to replace it.
is_private() {
    [[ -d $1 && ! -L $1 && -O $1 && -z $(find "$1" -maxdepth 0 -perm /022) ]]
}

# Prints the cache folder, or fails if there is to be none.
cache_folder() {
    local cache=${AUTHCSHER_CACHE:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/authcsher}
    local existing=$cache
    until [[ -e $existing ]]; do existing=$(dirname "$existing"); done
    # Under sudo, a folder made in the user's home would be root's.
    [[ $cache == /* && $cache != *[:%]* && -O $existing ]] &&
        (umask 077 && mkdir -p "$cache" 2> /dev/null) &&
        is_private "$(readlink -f "$(dirname "$cache")")" && is_private "$cache" &&
        echo "$cache"
}

# Waits for the command to end, and archives the classes that it loaded if it got as far as an answer.
archive_classes() {
    local java=$1 cli=$2 archive=$3 list=$4 command=$5
    tail --pid="$command" -f /dev/null
    exec 9> "${archive%/*}/classes.lock"
    if grep -q '/SparkAnswer\b' "$list" && flock -n 9 && [[ ! -f $archive ]]; then
        nice "$java" -Xshare:dump -XX:SharedClassListFile="$list" -XX:SharedArchiveFile="$archive.part" -cp "$cli" &&
            sync "$archive.part" && mv -f "$archive.part" "$archive"
        # Each archive takes some 170 MB, so only the two newest stay.
        find "${archive%/*}" -maxdepth 1 -name 'classes-*.jsa*' -printf '%T@ %p\0' |
            sort -zrn | tail -zn +3 | cut -zd' ' -f2- | xargs -0 rm -f
    fi
    rm -f "$list"
}

# Takes Java, the CLI's jar and the user's arguments. The array "properties" has Java's own.
launch() {
    local java=$1 cli=$2 cache archive flags=()
    shift 2
    if cache=$(cache_folder); then
        archive=$cache/classes-$(stat -Lc '%n %s %y' "$(command -v "$java")" "$cli" "${cli%/*}"/lib/* | sha256sum | cut -c-16).jsa
        if [[ -f $archive ]]; then
            # Java would report on standard output that it does without an archive.
            flags=(-XX:SharedArchiveFile="$archive" '-Xlog:cds*=off')
        elif [[ ${1:-} == query ]]; then
            flags=(-XX:DumpLoadedClassList="$cache/classes-$$.txt")
            archive_classes "$java" "$cli" "$archive" "$cache/classes-$$.txt" $$ < /dev/null &> /dev/null &
        fi
    fi
    [[ ${1:-} != query ]] || flags+=("${query_flags[@]}")
    # shellcheck disable=SC2154 # The launcher sets it.
    exec "$java" "${flags[@]}" "${properties[@]}" -jar "$cli" "$@"
}
