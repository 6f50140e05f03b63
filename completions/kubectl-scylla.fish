# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_kubectl_scylla_global_optspecs
    string join \n n/namespace= kubeconfig= context= peer-context= cluster= user= s/server= token= as= as-group= as-uid= certificate-authority= client-certificate= client-key= insecure-skip-tls-verify= tls-server-name= request-timeout= cache-dir= disable-compression= v/v= h/help V/version
end

function __fish_kubectl_scylla_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_kubectl_scylla_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_kubectl_scylla_using_subcommand
    set -l cmd (__fish_kubectl_scylla_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -s V -l version -d 'Print version'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "plan" -d 'Say what a change will do, without making it'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "apply" -d 'Make a change one node at a time, never losing quorum, with no needless restart'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "restart" -d 'Restart nodes by eviction, one at a time, with no change to the spec'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "replace" -d 'Delete a node\'s volume claim, and rebuild the node from the other replicas'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "drain" -d 'Cordon hosts and take the ScyllaDB pods of every cluster off them, one node of a database at a time'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "hold" -d 'Keep changes from reaching pods until `apply --safe NAME` steps through them'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "hook" -d 'Hold before a sync of Helm, Flux or Argo CD, and step through it afterwards'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "status" -d 'Show racks, revisions and hosts, whether a node can be restarted or drained now, and any hold or unfinished apply'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "explain" -d 'Say what a field of a ScyllaCluster needs, or what a finding means'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "completion" -d 'Print a script for completion with the Tab key'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -s f -l filename -d 'The desired manifests: a file, a folder, or - for standard input; may be repeated' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -s k -l kustomize -d 'A folder with a kustomization that builds the desired manifests; may be repeated' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l render -d 'A shell command that prints the desired manifests; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l current -d 'Plan against these files and not the live cluster: the old manifest, `kubectl get -o yaml`, or a must-gather folder' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l current-ref -d 'Plan against the same paths at this git revision; implies --prune' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l chart -d 'The chart for the HelmReleases and Applications that ask for it: a folder, an archive, REPOSITORY/NAME or oci://…; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l to-operator-version -d 'Plan an upgrade of the operator to this release' -r -f -a "1.11\t''
1.12\t''
1.13\t''
1.14\t''
1.15\t''
1.16\t''
1.17\t''
1.18\t''
1.19\t''
1.20\t''
1.21\t''
1.22\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l out -d 'Save the plan, for `apply --safe --plan`' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l emit-stages -d 'Write the change to this new or empty folder as manifests to merge one by one' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -s o -l output -d 'The format of the report' -r -f -a "table\t'For a terminal'
json\t'For programs'
markdown\t'For a pull-request comment'
github\t'Annotations for GitHub Actions'
sarif\t'SARIF 2.1.0, for code scanning'"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l report -d 'Also write a report to a file, as in markdown=plan.md; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l route -d 'The route whose findings are listed and gated [default: direct]' -r -f -a "direct\t'What the operator does when the manifest is simply written'
safe\t'What `apply --safe` does'"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l fail-on -d 'What makes the exit status 3 [default: error]' -r -f -a "error\t'An outage, data loss, or a change that will not land'
warning\t'Errors and warnings'
irreversible\t'Errors, and any step that cannot be undone'
restart\t'Errors, and any restart'
change\t'Errors, and any change at all'
never\t'Nothing'"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l via -d 'How the manifest is written [default: read off the object, or else client-side]' -r -f -a "client-side\t'`kubectl apply`, and Argo CD by default'
server-side\t'`kubectl apply --server-side`, and Flux'
helm\t'`helm upgrade`'"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l allow -d 'Excuse a kind of finding, which is still shown; may be repeated' -r -f -a "arbiter-misused\t''
below-replication-factor\t''
broadcast-unreachable\t''
claim-finalizer\t''
claim-terminating\t''
cleanup-jobs\t''
client-side-apply\t''
cluster-recreated\t''
cluster-removed\t''
config-not-applied\t''
connections-cut\t''
cpu-pinning-lost\t''
cpu-reshard\t''
crds-behind\t''
cure-not-delivered\t''
data-off-volume\t''
database-unsettled\t''
datacenter-in-use\t''
datacenter-mismatch\t''
datacenter-not-replicated\t''
decommission-in-flight\t''
disk-space\t''
evidence-missing\t''
fleet-restart\t''
floating-tag\t''
gate-shut\t''
growth-blocked\t''
healthy-node\t''
hold-dropped\t''
last-replica\t''
leftover-volume\t''
logins-changed\t''
maintenance-task\t''
memory-per-shard\t''
no-current-cluster\t''
node-identity\t''
operator-config-status\t''
operator-upgrade-path\t''
orphaned-node-cleanup\t''
orphaned-nodes\t''
parallel-rollout\t''
pdb-blocked\t''
pending-restart\t''
plan-overtaken\t''
quorum-loss\t''
rack-emptied\t''
rack-held\t''
rack-shift\t''
raft-majority-loss\t''
redundant-rollout\t''
rejected\t''
removal-ignored\t''
repeated-rollout\t''
restart-budget\t''
rf-rack-invalid\t''
rollout-in-flight\t''
rollout-stuck\t''
scylla-args-duplicate\t''
scylla-args-ignored\t''
scylla-args-mangled\t''
scylla-args-override\t''
scylla-option-ignored\t''
scylla-option-invalid\t''
scylla-option-permanent\t''
scylla-option-splits\t''
selector-mismatch\t''
setting-unused\t''
shared-host\t''
simple-strategy\t''
stale-decommission-label\t''
stale-seeds\t''
stop-budget\t''
support-matrix\t''
template-edited\t''
tied-to-host\t''
unexpected-template\t''
unknown-field\t''
unknown-operator\t''
unready-pod\t''
unschedulable-pod\t''
unsupported-kind\t''
unsupported-override\t''
upgrade-hooks\t''
upgrade-path\t''
utils-image-unfit\t''
volumes-deleted\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l adopt-metadata -d 'A label or annotation that may be set on running pods with no restart; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l repair -d 'A pod that is down and that this change cures, to be replaced first; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l max-restarts -d 'The most pods of one cluster that may be restarted' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l operator-version -d 'The operator\'s release, as 1.21 or 1.21.1 [default: detected, or else the newest released]' -r -f -a "1.11\t''
1.12\t''
1.13\t''
1.14\t''
1.15\t''
1.16\t''
1.17\t''
1.18\t''
1.19\t''
1.20\t''
1.21\t''
1.22\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l rf -d 'The replication factor, as 3 or dc1=3,dc2=2' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l schema -d 'A file with the output of DESCRIBE SCHEMA, for each keyspace\'s replication' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l consistency -d 'The consistency levels that must keep working [default: LOCAL_QUORUM]' -r -f -a "ANY\t''
ONE\t''
TWO\t''
THREE\t''
LOCAL_ONE\t''
QUORUM\t''
LOCAL_QUORUM\t''
EACH_QUORUM\t''
ALL\t''
SERIAL\t''
LOCAL_SERIAL\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l policy -d 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -s R -l recursive -d 'Also read the folders inside folders'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l prune -d 'Count a cluster that the input lacks as deleted; live, only in the input\'s namespaces'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l allow-empty -d 'Pass if there is no ScyllaCluster to plan'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -s A -l all-namespaces -d 'Plan every ScyllaCluster as it is, for an operator upgrade or for what is pending'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l details -d 'Show every step of both routes with what the PodDisruptionBudget allows, and every cluster of a fleet'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l diff -d 'Add a diff of the object as YAML'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l detailed-exitcode -d 'Exit with 2 if the gate is passed and there are changes'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l grow-volumes -d 'Apply a larger storage capacity on the safe route: grow the claims, and create the ScyllaCluster again with no restart'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l multi-dc -d 'Count all the ScyllaClusters at hand as datacenters of one database'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l no-probe -d 'Do not contact ScyllaDB'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -l no-policy -d 'Read no policy file'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand plan" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -s f -l filename -d 'The desired manifests: a file, a folder, or - for standard input; may be repeated' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -s k -l kustomize -d 'A folder with a kustomization that builds the desired manifests; may be repeated' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l render -d 'A shell command that prints the desired manifests; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l plan -d 'Apply a plan that `plan --out` saved' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l resume -d 'Go on with an unfinished apply; with -f or a Helm command, towards that' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l abort -d 'Take an unfinished apply back to where it started' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -s o -l output -d 'The format of the output; json is one event a line' -r -f -a "table\t''
json\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l max-steps -d 'Pause after this many restarts, replaces, adds and decommissions, as a canary' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l soak -d 'Let the cluster run for this long, with every node up, between two such steps' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l step-timeout -d 'Pause if a step, or the wait for its gate, takes longer; 0 waits for ever' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l via -d 'How the manifest is written [default: read off the object, or else client-side]' -r -f -a "client-side\t'`kubectl apply`, and Argo CD by default'
server-side\t'`kubectl apply --server-side`, and Flux'
helm\t'`helm upgrade`'"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l allow -d 'Excuse a kind of finding, which is still shown; may be repeated' -r -f -a "arbiter-misused\t''
below-replication-factor\t''
broadcast-unreachable\t''
claim-finalizer\t''
claim-terminating\t''
cleanup-jobs\t''
client-side-apply\t''
cluster-recreated\t''
cluster-removed\t''
config-not-applied\t''
connections-cut\t''
cpu-pinning-lost\t''
cpu-reshard\t''
crds-behind\t''
cure-not-delivered\t''
data-off-volume\t''
database-unsettled\t''
datacenter-in-use\t''
datacenter-mismatch\t''
datacenter-not-replicated\t''
decommission-in-flight\t''
disk-space\t''
evidence-missing\t''
fleet-restart\t''
floating-tag\t''
gate-shut\t''
growth-blocked\t''
healthy-node\t''
hold-dropped\t''
last-replica\t''
leftover-volume\t''
logins-changed\t''
maintenance-task\t''
memory-per-shard\t''
no-current-cluster\t''
node-identity\t''
operator-config-status\t''
operator-upgrade-path\t''
orphaned-node-cleanup\t''
orphaned-nodes\t''
parallel-rollout\t''
pdb-blocked\t''
pending-restart\t''
plan-overtaken\t''
quorum-loss\t''
rack-emptied\t''
rack-held\t''
rack-shift\t''
raft-majority-loss\t''
redundant-rollout\t''
rejected\t''
removal-ignored\t''
repeated-rollout\t''
restart-budget\t''
rf-rack-invalid\t''
rollout-in-flight\t''
rollout-stuck\t''
scylla-args-duplicate\t''
scylla-args-ignored\t''
scylla-args-mangled\t''
scylla-args-override\t''
scylla-option-ignored\t''
scylla-option-invalid\t''
scylla-option-permanent\t''
scylla-option-splits\t''
selector-mismatch\t''
setting-unused\t''
shared-host\t''
simple-strategy\t''
stale-decommission-label\t''
stale-seeds\t''
stop-budget\t''
support-matrix\t''
template-edited\t''
tied-to-host\t''
unexpected-template\t''
unknown-field\t''
unknown-operator\t''
unready-pod\t''
unschedulable-pod\t''
unsupported-kind\t''
unsupported-override\t''
upgrade-hooks\t''
upgrade-path\t''
utils-image-unfit\t''
volumes-deleted\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l adopt-metadata -d 'A label or annotation that may be set on running pods with no restart; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l repair -d 'A pod that is down and that this change cures, to be replaced first; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l max-restarts -d 'The most pods of one cluster that may be restarted' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l operator-version -d 'The operator\'s release, as 1.21 or 1.21.1 [default: detected, or else the newest released]' -r -f -a "1.11\t''
1.12\t''
1.13\t''
1.14\t''
1.15\t''
1.16\t''
1.17\t''
1.18\t''
1.19\t''
1.20\t''
1.21\t''
1.22\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l rf -d 'The replication factor, as 3 or dc1=3,dc2=2' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l schema -d 'A file with the output of DESCRIBE SCHEMA, for each keyspace\'s replication' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l consistency -d 'The consistency levels that must keep working [default: LOCAL_QUORUM]' -r -f -a "ANY\t''
ONE\t''
TWO\t''
THREE\t''
LOCAL_ONE\t''
QUORUM\t''
LOCAL_QUORUM\t''
EACH_QUORUM\t''
ALL\t''
SERIAL\t''
LOCAL_SERIAL\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l policy -d 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l safe -d 'Take the safe route; required'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -s R -l recursive -d 'Also read the folders inside folders'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l dry-run -d 'Show the plan and check the permissions, but write nothing'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -s y -l yes -d 'Ask nothing; required where there is no terminal'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l grow-volumes -d 'Apply a larger storage capacity on the safe route: grow the claims, and create the ScyllaCluster again with no restart'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l restart-for-config -d 'Also write the input\'s ConfigMaps that racks refer to, and restart the nodes that need it to see a change'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l replace-nodes -d 'Replace each node whose volume cannot follow its new placement, which deletes that node\'s data'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l multi-dc -d 'Count all the ScyllaClusters at hand as datacenters of one database'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l no-probe -d 'Do not contact ScyllaDB'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -l no-policy -d 'Read no policy file'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand apply" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l rack -d 'Only the pods of this rack; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -s o -l output -d 'The format of the output; json is one event a line' -r -f -a "table\t''
json\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l allow -d 'Excuse a kind of finding, which is still shown; may be repeated' -r -f -a "arbiter-misused\t''
below-replication-factor\t''
broadcast-unreachable\t''
claim-finalizer\t''
claim-terminating\t''
cleanup-jobs\t''
client-side-apply\t''
cluster-recreated\t''
cluster-removed\t''
config-not-applied\t''
connections-cut\t''
cpu-pinning-lost\t''
cpu-reshard\t''
crds-behind\t''
cure-not-delivered\t''
data-off-volume\t''
database-unsettled\t''
datacenter-in-use\t''
datacenter-mismatch\t''
datacenter-not-replicated\t''
decommission-in-flight\t''
disk-space\t''
evidence-missing\t''
fleet-restart\t''
floating-tag\t''
gate-shut\t''
growth-blocked\t''
healthy-node\t''
hold-dropped\t''
last-replica\t''
leftover-volume\t''
logins-changed\t''
maintenance-task\t''
memory-per-shard\t''
no-current-cluster\t''
node-identity\t''
operator-config-status\t''
operator-upgrade-path\t''
orphaned-node-cleanup\t''
orphaned-nodes\t''
parallel-rollout\t''
pdb-blocked\t''
pending-restart\t''
plan-overtaken\t''
quorum-loss\t''
rack-emptied\t''
rack-held\t''
rack-shift\t''
raft-majority-loss\t''
redundant-rollout\t''
rejected\t''
removal-ignored\t''
repeated-rollout\t''
restart-budget\t''
rf-rack-invalid\t''
rollout-in-flight\t''
rollout-stuck\t''
scylla-args-duplicate\t''
scylla-args-ignored\t''
scylla-args-mangled\t''
scylla-args-override\t''
scylla-option-ignored\t''
scylla-option-invalid\t''
scylla-option-permanent\t''
scylla-option-splits\t''
selector-mismatch\t''
setting-unused\t''
shared-host\t''
simple-strategy\t''
stale-decommission-label\t''
stale-seeds\t''
stop-budget\t''
support-matrix\t''
template-edited\t''
tied-to-host\t''
unexpected-template\t''
unknown-field\t''
unknown-operator\t''
unready-pod\t''
unschedulable-pod\t''
unsupported-kind\t''
unsupported-override\t''
upgrade-hooks\t''
upgrade-path\t''
utils-image-unfit\t''
volumes-deleted\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l max-restarts -d 'The most pods of one cluster that may be restarted' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l max-steps -d 'Pause after this many restarts, replaces, adds and decommissions, as a canary' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l soak -d 'Let the cluster run for this long, with every node up, between two such steps' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l step-timeout -d 'Pause if a step, or the wait for its gate, takes longer; 0 waits for ever' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l operator-version -d 'The operator\'s release, as 1.21 or 1.21.1 [default: detected, or else the newest released]' -r -f -a "1.11\t''
1.12\t''
1.13\t''
1.14\t''
1.15\t''
1.16\t''
1.17\t''
1.18\t''
1.19\t''
1.20\t''
1.21\t''
1.22\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l rf -d 'The replication factor, as 3 or dc1=3,dc2=2' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l schema -d 'A file with the output of DESCRIBE SCHEMA, for each keyspace\'s replication' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l consistency -d 'The consistency levels that must keep working [default: LOCAL_QUORUM]' -r -f -a "ANY\t''
ONE\t''
TWO\t''
THREE\t''
LOCAL_ONE\t''
QUORUM\t''
LOCAL_QUORUM\t''
EACH_QUORUM\t''
ALL\t''
SERIAL\t''
LOCAL_SERIAL\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l policy -d 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l dry-run -d 'Show the plan and check the permissions, but write nothing'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -s y -l yes -d 'Ask nothing; required where there is no terminal'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l multi-dc -d 'Count all the ScyllaClusters at hand as datacenters of one database'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l no-probe -d 'Do not contact ScyllaDB'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -l no-policy -d 'Read no policy file'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand restart" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -s o -l output -d 'The format of the output; json is one event a line' -r -f -a "table\t''
json\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l allow -d 'Excuse a kind of finding, which is still shown; may be repeated' -r -f -a "arbiter-misused\t''
below-replication-factor\t''
broadcast-unreachable\t''
claim-finalizer\t''
claim-terminating\t''
cleanup-jobs\t''
client-side-apply\t''
cluster-recreated\t''
cluster-removed\t''
config-not-applied\t''
connections-cut\t''
cpu-pinning-lost\t''
cpu-reshard\t''
crds-behind\t''
cure-not-delivered\t''
data-off-volume\t''
database-unsettled\t''
datacenter-in-use\t''
datacenter-mismatch\t''
datacenter-not-replicated\t''
decommission-in-flight\t''
disk-space\t''
evidence-missing\t''
fleet-restart\t''
floating-tag\t''
gate-shut\t''
growth-blocked\t''
healthy-node\t''
hold-dropped\t''
last-replica\t''
leftover-volume\t''
logins-changed\t''
maintenance-task\t''
memory-per-shard\t''
no-current-cluster\t''
node-identity\t''
operator-config-status\t''
operator-upgrade-path\t''
orphaned-node-cleanup\t''
orphaned-nodes\t''
parallel-rollout\t''
pdb-blocked\t''
pending-restart\t''
plan-overtaken\t''
quorum-loss\t''
rack-emptied\t''
rack-held\t''
rack-shift\t''
raft-majority-loss\t''
redundant-rollout\t''
rejected\t''
removal-ignored\t''
repeated-rollout\t''
restart-budget\t''
rf-rack-invalid\t''
rollout-in-flight\t''
rollout-stuck\t''
scylla-args-duplicate\t''
scylla-args-ignored\t''
scylla-args-mangled\t''
scylla-args-override\t''
scylla-option-ignored\t''
scylla-option-invalid\t''
scylla-option-permanent\t''
scylla-option-splits\t''
selector-mismatch\t''
setting-unused\t''
shared-host\t''
simple-strategy\t''
stale-decommission-label\t''
stale-seeds\t''
stop-budget\t''
support-matrix\t''
template-edited\t''
tied-to-host\t''
unexpected-template\t''
unknown-field\t''
unknown-operator\t''
unready-pod\t''
unschedulable-pod\t''
unsupported-kind\t''
unsupported-override\t''
upgrade-hooks\t''
upgrade-path\t''
utils-image-unfit\t''
volumes-deleted\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l max-restarts -d 'The most pods of one cluster that may be restarted' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l max-steps -d 'Pause after this many restarts, replaces, adds and decommissions, as a canary' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l soak -d 'Let the cluster run for this long, with every node up, between two such steps' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l step-timeout -d 'Pause if a step, or the wait for its gate, takes longer; 0 waits for ever' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l operator-version -d 'The operator\'s release, as 1.21 or 1.21.1 [default: detected, or else the newest released]' -r -f -a "1.11\t''
1.12\t''
1.13\t''
1.14\t''
1.15\t''
1.16\t''
1.17\t''
1.18\t''
1.19\t''
1.20\t''
1.21\t''
1.22\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l rf -d 'The replication factor, as 3 or dc1=3,dc2=2' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l schema -d 'A file with the output of DESCRIBE SCHEMA, for each keyspace\'s replication' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l consistency -d 'The consistency levels that must keep working [default: LOCAL_QUORUM]' -r -f -a "ANY\t''
ONE\t''
TWO\t''
THREE\t''
LOCAL_ONE\t''
QUORUM\t''
LOCAL_QUORUM\t''
EACH_QUORUM\t''
ALL\t''
SERIAL\t''
LOCAL_SERIAL\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l policy -d 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l dry-run -d 'Show the plan and check the permissions, but write nothing'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -s y -l yes -d 'Ask nothing; required where there is no terminal'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l multi-dc -d 'Count all the ScyllaClusters at hand as datacenters of one database'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l no-probe -d 'Do not contact ScyllaDB'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -l no-policy -d 'Read no policy file'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand replace" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -s o -l output -d 'The format of the output; json is one event a line' -r -f -a "table\t''
json\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l allow -d 'Excuse a kind of finding, which is still shown; may be repeated' -r -f -a "arbiter-misused\t''
below-replication-factor\t''
broadcast-unreachable\t''
claim-finalizer\t''
claim-terminating\t''
cleanup-jobs\t''
client-side-apply\t''
cluster-recreated\t''
cluster-removed\t''
config-not-applied\t''
connections-cut\t''
cpu-pinning-lost\t''
cpu-reshard\t''
crds-behind\t''
cure-not-delivered\t''
data-off-volume\t''
database-unsettled\t''
datacenter-in-use\t''
datacenter-mismatch\t''
datacenter-not-replicated\t''
decommission-in-flight\t''
disk-space\t''
evidence-missing\t''
fleet-restart\t''
floating-tag\t''
gate-shut\t''
growth-blocked\t''
healthy-node\t''
hold-dropped\t''
last-replica\t''
leftover-volume\t''
logins-changed\t''
maintenance-task\t''
memory-per-shard\t''
no-current-cluster\t''
node-identity\t''
operator-config-status\t''
operator-upgrade-path\t''
orphaned-node-cleanup\t''
orphaned-nodes\t''
parallel-rollout\t''
pdb-blocked\t''
pending-restart\t''
plan-overtaken\t''
quorum-loss\t''
rack-emptied\t''
rack-held\t''
rack-shift\t''
raft-majority-loss\t''
redundant-rollout\t''
rejected\t''
removal-ignored\t''
repeated-rollout\t''
restart-budget\t''
rf-rack-invalid\t''
rollout-in-flight\t''
rollout-stuck\t''
scylla-args-duplicate\t''
scylla-args-ignored\t''
scylla-args-mangled\t''
scylla-args-override\t''
scylla-option-ignored\t''
scylla-option-invalid\t''
scylla-option-permanent\t''
scylla-option-splits\t''
selector-mismatch\t''
setting-unused\t''
shared-host\t''
simple-strategy\t''
stale-decommission-label\t''
stale-seeds\t''
stop-budget\t''
support-matrix\t''
template-edited\t''
tied-to-host\t''
unexpected-template\t''
unknown-field\t''
unknown-operator\t''
unready-pod\t''
unschedulable-pod\t''
unsupported-kind\t''
unsupported-override\t''
upgrade-hooks\t''
upgrade-path\t''
utils-image-unfit\t''
volumes-deleted\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l max-restarts -d 'The most pods of one cluster that may be restarted' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l max-steps -d 'Pause after this many restarts, replaces, adds and decommissions, as a canary' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l soak -d 'Let the cluster run for this long, with every node up, between two such steps' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l step-timeout -d 'Pause if a step, or the wait for its gate, takes longer; 0 waits for ever' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l operator-version -d 'The operator\'s release, as 1.21 or 1.21.1 [default: detected, or else the newest released]' -r -f -a "1.11\t''
1.12\t''
1.13\t''
1.14\t''
1.15\t''
1.16\t''
1.17\t''
1.18\t''
1.19\t''
1.20\t''
1.21\t''
1.22\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l rf -d 'The replication factor, as 3 or dc1=3,dc2=2' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l schema -d 'A file with the output of DESCRIBE SCHEMA, for each keyspace\'s replication' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l consistency -d 'The consistency levels that must keep working [default: LOCAL_QUORUM]' -r -f -a "ANY\t''
ONE\t''
TWO\t''
THREE\t''
LOCAL_ONE\t''
QUORUM\t''
LOCAL_QUORUM\t''
EACH_QUORUM\t''
ALL\t''
SERIAL\t''
LOCAL_SERIAL\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l policy -d 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l will-return -d 'The hosts come back with their disks, so a node that cannot move stays down until then'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l replace-nodes -d 'The hosts go for good, so each node on a local volume is replaced, which deletes its data'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l dry-run -d 'Show the plan and check the permissions, but write nothing'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -s y -l yes -d 'Ask nothing; required where there is no terminal'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l multi-dc -d 'Count all the ScyllaClusters at hand as datacenters of one database'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l no-probe -d 'Do not contact ScyllaDB'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -l no-policy -d 'Read no policy file'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand drain" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l policy -d 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -s A -l all-namespaces -d 'Every ScyllaCluster, in all namespaces'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -l no-policy -d 'Read no policy file'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hold" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l stop-job -d 'Before: the Job that runs `hook after`, to be suspended if an earlier sync has left it running' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -s o -l output -d 'The format of the report' -r -f -a "table\t''
json\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l wait -d 'Wait until every node is up and nothing is pending; exit with 3 if that takes longer (1h unless given; 0 waits for ever)' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l operator-version -d 'The operator\'s release, as 1.21 or 1.21.1 [default: detected, or else the newest released]' -r -f -a "1.11\t''
1.12\t''
1.13\t''
1.14\t''
1.15\t''
1.16\t''
1.17\t''
1.18\t''
1.19\t''
1.20\t''
1.21\t''
1.22\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l rf -d 'The replication factor, as 3 or dc1=3,dc2=2' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l schema -d 'A file with the output of DESCRIBE SCHEMA, for each keyspace\'s replication' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l consistency -d 'The consistency levels that must keep working [default: LOCAL_QUORUM]' -r -f -a "ANY\t''
ONE\t''
TWO\t''
THREE\t''
LOCAL_ONE\t''
QUORUM\t''
LOCAL_QUORUM\t''
EACH_QUORUM\t''
ALL\t''
SERIAL\t''
LOCAL_SERIAL\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l policy -d 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -s A -l all-namespaces -d 'Every ScyllaCluster, in all namespaces'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -s w -l watch -d 'Show it again whenever it changes, until Ctrl-C'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l multi-dc -d 'Count all the ScyllaClusters at hand as datacenters of one database'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l no-probe -d 'Do not contact ScyllaDB'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -l no-policy -d 'Read no policy file'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand explain" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -s n -l namespace -d 'The namespace, for objects that name none' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l kubeconfig -d 'The kubeconfig file' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l context -d 'The kubeconfig context' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l peer-context -d 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l cluster -d 'The kubeconfig cluster' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l user -d 'The kubeconfig user' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -s s -l server -d 'The address of the API server' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l token -d 'A bearer token' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l as -d 'The user to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l as-group -d 'A group to impersonate; may be repeated' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l certificate-authority -d 'The certificate of the server\'s authority' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l client-certificate -d 'A client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l client-key -d 'The key of the client certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l request-timeout -d 'How long to wait for each request; 0 waits for ever [default: 30s]' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l cache-dir -d 'Accepted as kubectl does; nothing is cached' -r -F
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -l disable-compression -d 'Accepted as kubectl does; nothing is compressed' -r -f -a "true\t''
false\t''"
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -s v -l v -d 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too' -r
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand completion" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "plan" -d 'Say what a change will do, without making it'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "apply" -d 'Make a change one node at a time, never losing quorum, with no needless restart'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "restart" -d 'Restart nodes by eviction, one at a time, with no change to the spec'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "replace" -d 'Delete a node\'s volume claim, and rebuild the node from the other replicas'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "drain" -d 'Cordon hosts and take the ScyllaDB pods of every cluster off them, one node of a database at a time'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "hold" -d 'Keep changes from reaching pods until `apply --safe NAME` steps through them'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "hook" -d 'Hold before a sync of Helm, Flux or Argo CD, and step through it afterwards'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "status" -d 'Show racks, revisions and hosts, whether a node can be restarted or drained now, and any hold or unfinished apply'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "explain" -d 'Say what a field of a ScyllaCluster needs, or what a finding means'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "completion" -d 'Print a script for completion with the Tab key'
complete -c kubectl-scylla -n "__fish_kubectl_scylla_using_subcommand help; and not __fish_seen_subcommand_from plan apply restart replace drain hold hook status explain completion help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
