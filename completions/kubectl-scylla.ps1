
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'kubectl-scylla' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'kubectl-scylla'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'kubectl-scylla' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context')
            [CompletionResult]::new('--peer-context', '--peer-context', [CompletionResultType]::ParameterName, 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated')
            [CompletionResult]::new('--cluster', '--cluster', [CompletionResultType]::ParameterName, 'The kubeconfig cluster')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The kubeconfig user')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--server', '--server', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--token', '--token', [CompletionResultType]::ParameterName, 'A bearer token')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; may be repeated')
            [CompletionResult]::new('--as-uid', '--as-uid', [CompletionResultType]::ParameterName, 'The UID to impersonate')
            [CompletionResult]::new('--certificate-authority', '--certificate-authority', [CompletionResultType]::ParameterName, 'The certificate of the server''s authority')
            [CompletionResult]::new('--client-certificate', '--client-certificate', [CompletionResultType]::ParameterName, 'A client certificate')
            [CompletionResult]::new('--client-key', '--client-key', [CompletionResultType]::ParameterName, 'The key of the client certificate')
            [CompletionResult]::new('--insecure-skip-tls-verify', '--insecure-skip-tls-verify', [CompletionResultType]::ParameterName, 'Do not check the server''s certificate')
            [CompletionResult]::new('--tls-server-name', '--tls-server-name', [CompletionResultType]::ParameterName, 'The name to expect in the server''s certificate')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'How long to wait for each request; 0 waits for ever [default: 30s]')
            [CompletionResult]::new('--cache-dir', '--cache-dir', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is cached')
            [CompletionResult]::new('--disable-compression', '--disable-compression', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is compressed')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('--v', '--v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('plan', 'plan', [CompletionResultType]::ParameterValue, 'Say what a change will do, without making it')
            [CompletionResult]::new('apply', 'apply', [CompletionResultType]::ParameterValue, 'Make a change one node at a time, never losing quorum, with no needless restart')
            [CompletionResult]::new('hold', 'hold', [CompletionResultType]::ParameterValue, 'Keep changes from reaching pods until `apply --safe NAME` steps through them')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Hold before a sync of Helm, Flux or Argo CD, and step through it afterwards')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Show racks and revisions, whether a node can be restarted or drained now, and any hold or unfinished apply')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Say what a field of a ScyllaCluster needs, or what a finding means')
            [CompletionResult]::new('completion', 'completion', [CompletionResultType]::ParameterValue, 'Print a script for completion with the Tab key')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'kubectl-scylla;plan' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'The desired manifests: a file, a folder, or - for standard input; may be repeated')
            [CompletionResult]::new('--filename', '--filename', [CompletionResultType]::ParameterName, 'The desired manifests: a file, a folder, or - for standard input; may be repeated')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A folder with a kustomization that builds the desired manifests; may be repeated')
            [CompletionResult]::new('--kustomize', '--kustomize', [CompletionResultType]::ParameterName, 'A folder with a kustomization that builds the desired manifests; may be repeated')
            [CompletionResult]::new('--render', '--render', [CompletionResultType]::ParameterName, 'A shell command that prints the desired manifests; may be repeated')
            [CompletionResult]::new('--current', '--current', [CompletionResultType]::ParameterName, 'Plan against these files and not the live cluster: the old manifest, `kubectl get -o yaml`, or a must-gather folder')
            [CompletionResult]::new('--current-ref', '--current-ref', [CompletionResultType]::ParameterName, 'Plan against the same paths at this git revision; implies --prune')
            [CompletionResult]::new('--chart', '--chart', [CompletionResultType]::ParameterName, 'The chart for the HelmReleases and Applications that ask for it: a folder, an archive, REPOSITORY/NAME or oci://…; may be repeated')
            [CompletionResult]::new('--to-operator-version', '--to-operator-version', [CompletionResultType]::ParameterName, 'Plan an upgrade of the operator to this release')
            [CompletionResult]::new('--out', '--out', [CompletionResultType]::ParameterName, 'Save the plan, for `apply --safe --plan`')
            [CompletionResult]::new('--emit-stages', '--emit-stages', [CompletionResultType]::ParameterName, 'Write the change to this new or empty folder as manifests to merge one by one')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The format of the report')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The format of the report')
            [CompletionResult]::new('--report', '--report', [CompletionResultType]::ParameterName, 'Also write a report to a file, as in markdown=plan.md; may be repeated')
            [CompletionResult]::new('--route', '--route', [CompletionResultType]::ParameterName, 'The route whose findings are listed and gated [default: direct]')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'What makes the exit status 3 [default: error]')
            [CompletionResult]::new('--via', '--via', [CompletionResultType]::ParameterName, 'How the manifest is written [default: read off the object, or else client-side]')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Excuse a kind of finding, which is still shown; may be repeated')
            [CompletionResult]::new('--adopt-metadata', '--adopt-metadata', [CompletionResultType]::ParameterName, 'A label or annotation that may be set on running pods with no restart; may be repeated')
            [CompletionResult]::new('--repair', '--repair', [CompletionResultType]::ParameterName, 'A pod that is down and that this change cures, to be replaced first; may be repeated')
            [CompletionResult]::new('--max-restarts', '--max-restarts', [CompletionResultType]::ParameterName, 'The most pods of one cluster that may be restarted')
            [CompletionResult]::new('--operator-version', '--operator-version', [CompletionResultType]::ParameterName, 'The operator''s release, as 1.21 or 1.21.1 [default: detected, or else the newest known]')
            [CompletionResult]::new('--rf', '--rf', [CompletionResultType]::ParameterName, 'The replication factor, as 3 or dc1=3,dc2=2')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'A file with the output of DESCRIBE SCHEMA, for each keyspace''s replication')
            [CompletionResult]::new('--consistency', '--consistency', [CompletionResultType]::ParameterName, 'The consistency levels that must keep working [default: LOCAL_QUORUM]')
            [CompletionResult]::new('--policy', '--policy', [CompletionResultType]::ParameterName, 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context')
            [CompletionResult]::new('--peer-context', '--peer-context', [CompletionResultType]::ParameterName, 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated')
            [CompletionResult]::new('--cluster', '--cluster', [CompletionResultType]::ParameterName, 'The kubeconfig cluster')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The kubeconfig user')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--server', '--server', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--token', '--token', [CompletionResultType]::ParameterName, 'A bearer token')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; may be repeated')
            [CompletionResult]::new('--as-uid', '--as-uid', [CompletionResultType]::ParameterName, 'The UID to impersonate')
            [CompletionResult]::new('--certificate-authority', '--certificate-authority', [CompletionResultType]::ParameterName, 'The certificate of the server''s authority')
            [CompletionResult]::new('--client-certificate', '--client-certificate', [CompletionResultType]::ParameterName, 'A client certificate')
            [CompletionResult]::new('--client-key', '--client-key', [CompletionResultType]::ParameterName, 'The key of the client certificate')
            [CompletionResult]::new('--insecure-skip-tls-verify', '--insecure-skip-tls-verify', [CompletionResultType]::ParameterName, 'Do not check the server''s certificate')
            [CompletionResult]::new('--tls-server-name', '--tls-server-name', [CompletionResultType]::ParameterName, 'The name to expect in the server''s certificate')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'How long to wait for each request; 0 waits for ever [default: 30s]')
            [CompletionResult]::new('--cache-dir', '--cache-dir', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is cached')
            [CompletionResult]::new('--disable-compression', '--disable-compression', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is compressed')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('--v', '--v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Also read the folders inside folders')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Also read the folders inside folders')
            [CompletionResult]::new('--prune', '--prune', [CompletionResultType]::ParameterName, 'Count a cluster that the input lacks as deleted; live, only in the input''s namespaces')
            [CompletionResult]::new('--allow-empty', '--allow-empty', [CompletionResultType]::ParameterName, 'Pass if there is no ScyllaCluster to plan')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Plan every ScyllaCluster as it is, for an operator upgrade or for what is pending')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Plan every ScyllaCluster as it is, for an operator upgrade or for what is pending')
            [CompletionResult]::new('--diff', '--diff', [CompletionResultType]::ParameterName, 'Add a diff of the object as YAML')
            [CompletionResult]::new('--detailed-exitcode', '--detailed-exitcode', [CompletionResultType]::ParameterName, 'Exit with 2 if the gate is passed and there are changes')
            [CompletionResult]::new('--multi-dc', '--multi-dc', [CompletionResultType]::ParameterName, 'Count all the ScyllaClusters at hand as datacenters of one database')
            [CompletionResult]::new('--no-probe', '--no-probe', [CompletionResultType]::ParameterName, 'Do not contact ScyllaDB')
            [CompletionResult]::new('--no-policy', '--no-policy', [CompletionResultType]::ParameterName, 'Read no policy file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'kubectl-scylla;apply' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'The desired manifests: a file, a folder, or - for standard input; may be repeated')
            [CompletionResult]::new('--filename', '--filename', [CompletionResultType]::ParameterName, 'The desired manifests: a file, a folder, or - for standard input; may be repeated')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A folder with a kustomization that builds the desired manifests; may be repeated')
            [CompletionResult]::new('--kustomize', '--kustomize', [CompletionResultType]::ParameterName, 'A folder with a kustomization that builds the desired manifests; may be repeated')
            [CompletionResult]::new('--render', '--render', [CompletionResultType]::ParameterName, 'A shell command that prints the desired manifests; may be repeated')
            [CompletionResult]::new('--plan', '--plan', [CompletionResultType]::ParameterName, 'Apply a plan that `plan --out` saved')
            [CompletionResult]::new('--resume', '--resume', [CompletionResultType]::ParameterName, 'Go on with an unfinished apply; with -f or a Helm command, towards that')
            [CompletionResult]::new('--abort', '--abort', [CompletionResultType]::ParameterName, 'Take an unfinished apply back to where it started')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The format of the output; json is one event a line')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The format of the output; json is one event a line')
            [CompletionResult]::new('--max-steps', '--max-steps', [CompletionResultType]::ParameterName, 'Pause after this many restarts, adds and decommissions, as a canary')
            [CompletionResult]::new('--soak', '--soak', [CompletionResultType]::ParameterName, 'Let the cluster run for this long, with every node up, between two such steps')
            [CompletionResult]::new('--step-timeout', '--step-timeout', [CompletionResultType]::ParameterName, 'Pause if a step, or the wait for its gate, takes longer; 0 waits for ever')
            [CompletionResult]::new('--via', '--via', [CompletionResultType]::ParameterName, 'How the manifest is written [default: read off the object, or else client-side]')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Excuse a kind of finding, which is still shown; may be repeated')
            [CompletionResult]::new('--adopt-metadata', '--adopt-metadata', [CompletionResultType]::ParameterName, 'A label or annotation that may be set on running pods with no restart; may be repeated')
            [CompletionResult]::new('--repair', '--repair', [CompletionResultType]::ParameterName, 'A pod that is down and that this change cures, to be replaced first; may be repeated')
            [CompletionResult]::new('--max-restarts', '--max-restarts', [CompletionResultType]::ParameterName, 'The most pods of one cluster that may be restarted')
            [CompletionResult]::new('--operator-version', '--operator-version', [CompletionResultType]::ParameterName, 'The operator''s release, as 1.21 or 1.21.1 [default: detected, or else the newest known]')
            [CompletionResult]::new('--rf', '--rf', [CompletionResultType]::ParameterName, 'The replication factor, as 3 or dc1=3,dc2=2')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'A file with the output of DESCRIBE SCHEMA, for each keyspace''s replication')
            [CompletionResult]::new('--consistency', '--consistency', [CompletionResultType]::ParameterName, 'The consistency levels that must keep working [default: LOCAL_QUORUM]')
            [CompletionResult]::new('--policy', '--policy', [CompletionResultType]::ParameterName, 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context')
            [CompletionResult]::new('--peer-context', '--peer-context', [CompletionResultType]::ParameterName, 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated')
            [CompletionResult]::new('--cluster', '--cluster', [CompletionResultType]::ParameterName, 'The kubeconfig cluster')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The kubeconfig user')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--server', '--server', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--token', '--token', [CompletionResultType]::ParameterName, 'A bearer token')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; may be repeated')
            [CompletionResult]::new('--as-uid', '--as-uid', [CompletionResultType]::ParameterName, 'The UID to impersonate')
            [CompletionResult]::new('--certificate-authority', '--certificate-authority', [CompletionResultType]::ParameterName, 'The certificate of the server''s authority')
            [CompletionResult]::new('--client-certificate', '--client-certificate', [CompletionResultType]::ParameterName, 'A client certificate')
            [CompletionResult]::new('--client-key', '--client-key', [CompletionResultType]::ParameterName, 'The key of the client certificate')
            [CompletionResult]::new('--insecure-skip-tls-verify', '--insecure-skip-tls-verify', [CompletionResultType]::ParameterName, 'Do not check the server''s certificate')
            [CompletionResult]::new('--tls-server-name', '--tls-server-name', [CompletionResultType]::ParameterName, 'The name to expect in the server''s certificate')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'How long to wait for each request; 0 waits for ever [default: 30s]')
            [CompletionResult]::new('--cache-dir', '--cache-dir', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is cached')
            [CompletionResult]::new('--disable-compression', '--disable-compression', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is compressed')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('--v', '--v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('--safe', '--safe', [CompletionResultType]::ParameterName, 'Take the safe route; required')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Also read the folders inside folders')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Also read the folders inside folders')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Show the plan and check the permissions, but write nothing')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Ask nothing; required where there is no terminal')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Ask nothing; required where there is no terminal')
            [CompletionResult]::new('--multi-dc', '--multi-dc', [CompletionResultType]::ParameterName, 'Count all the ScyllaClusters at hand as datacenters of one database')
            [CompletionResult]::new('--no-probe', '--no-probe', [CompletionResultType]::ParameterName, 'Do not contact ScyllaDB')
            [CompletionResult]::new('--no-policy', '--no-policy', [CompletionResultType]::ParameterName, 'Read no policy file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'kubectl-scylla;hold' {
            [CompletionResult]::new('--policy', '--policy', [CompletionResultType]::ParameterName, 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context')
            [CompletionResult]::new('--peer-context', '--peer-context', [CompletionResultType]::ParameterName, 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated')
            [CompletionResult]::new('--cluster', '--cluster', [CompletionResultType]::ParameterName, 'The kubeconfig cluster')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The kubeconfig user')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--server', '--server', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--token', '--token', [CompletionResultType]::ParameterName, 'A bearer token')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; may be repeated')
            [CompletionResult]::new('--as-uid', '--as-uid', [CompletionResultType]::ParameterName, 'The UID to impersonate')
            [CompletionResult]::new('--certificate-authority', '--certificate-authority', [CompletionResultType]::ParameterName, 'The certificate of the server''s authority')
            [CompletionResult]::new('--client-certificate', '--client-certificate', [CompletionResultType]::ParameterName, 'A client certificate')
            [CompletionResult]::new('--client-key', '--client-key', [CompletionResultType]::ParameterName, 'The key of the client certificate')
            [CompletionResult]::new('--insecure-skip-tls-verify', '--insecure-skip-tls-verify', [CompletionResultType]::ParameterName, 'Do not check the server''s certificate')
            [CompletionResult]::new('--tls-server-name', '--tls-server-name', [CompletionResultType]::ParameterName, 'The name to expect in the server''s certificate')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'How long to wait for each request; 0 waits for ever [default: 30s]')
            [CompletionResult]::new('--cache-dir', '--cache-dir', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is cached')
            [CompletionResult]::new('--disable-compression', '--disable-compression', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is compressed')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('--v', '--v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Every ScyllaCluster, in all namespaces')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Every ScyllaCluster, in all namespaces')
            [CompletionResult]::new('--no-policy', '--no-policy', [CompletionResultType]::ParameterName, 'Read no policy file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'kubectl-scylla;hook' {
            [CompletionResult]::new('--stop-job', '--stop-job', [CompletionResultType]::ParameterName, 'Before: the Job that runs `hook after`, to be suspended if an earlier sync has left it running')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context')
            [CompletionResult]::new('--peer-context', '--peer-context', [CompletionResultType]::ParameterName, 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated')
            [CompletionResult]::new('--cluster', '--cluster', [CompletionResultType]::ParameterName, 'The kubeconfig cluster')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The kubeconfig user')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--server', '--server', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--token', '--token', [CompletionResultType]::ParameterName, 'A bearer token')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; may be repeated')
            [CompletionResult]::new('--as-uid', '--as-uid', [CompletionResultType]::ParameterName, 'The UID to impersonate')
            [CompletionResult]::new('--certificate-authority', '--certificate-authority', [CompletionResultType]::ParameterName, 'The certificate of the server''s authority')
            [CompletionResult]::new('--client-certificate', '--client-certificate', [CompletionResultType]::ParameterName, 'A client certificate')
            [CompletionResult]::new('--client-key', '--client-key', [CompletionResultType]::ParameterName, 'The key of the client certificate')
            [CompletionResult]::new('--insecure-skip-tls-verify', '--insecure-skip-tls-verify', [CompletionResultType]::ParameterName, 'Do not check the server''s certificate')
            [CompletionResult]::new('--tls-server-name', '--tls-server-name', [CompletionResultType]::ParameterName, 'The name to expect in the server''s certificate')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'How long to wait for each request; 0 waits for ever [default: 30s]')
            [CompletionResult]::new('--cache-dir', '--cache-dir', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is cached')
            [CompletionResult]::new('--disable-compression', '--disable-compression', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is compressed')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('--v', '--v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'kubectl-scylla;status' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The format of the report')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The format of the report')
            [CompletionResult]::new('--operator-version', '--operator-version', [CompletionResultType]::ParameterName, 'The operator''s release, as 1.21 or 1.21.1 [default: detected, or else the newest known]')
            [CompletionResult]::new('--rf', '--rf', [CompletionResultType]::ParameterName, 'The replication factor, as 3 or dc1=3,dc2=2')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'A file with the output of DESCRIBE SCHEMA, for each keyspace''s replication')
            [CompletionResult]::new('--consistency', '--consistency', [CompletionResultType]::ParameterName, 'The consistency levels that must keep working [default: LOCAL_QUORUM]')
            [CompletionResult]::new('--policy', '--policy', [CompletionResultType]::ParameterName, 'The policy file [default: the nearest .kubectl-scylla.yaml in the repository]')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context')
            [CompletionResult]::new('--peer-context', '--peer-context', [CompletionResultType]::ParameterName, 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated')
            [CompletionResult]::new('--cluster', '--cluster', [CompletionResultType]::ParameterName, 'The kubeconfig cluster')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The kubeconfig user')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--server', '--server', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--token', '--token', [CompletionResultType]::ParameterName, 'A bearer token')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; may be repeated')
            [CompletionResult]::new('--as-uid', '--as-uid', [CompletionResultType]::ParameterName, 'The UID to impersonate')
            [CompletionResult]::new('--certificate-authority', '--certificate-authority', [CompletionResultType]::ParameterName, 'The certificate of the server''s authority')
            [CompletionResult]::new('--client-certificate', '--client-certificate', [CompletionResultType]::ParameterName, 'A client certificate')
            [CompletionResult]::new('--client-key', '--client-key', [CompletionResultType]::ParameterName, 'The key of the client certificate')
            [CompletionResult]::new('--insecure-skip-tls-verify', '--insecure-skip-tls-verify', [CompletionResultType]::ParameterName, 'Do not check the server''s certificate')
            [CompletionResult]::new('--tls-server-name', '--tls-server-name', [CompletionResultType]::ParameterName, 'The name to expect in the server''s certificate')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'How long to wait for each request; 0 waits for ever [default: 30s]')
            [CompletionResult]::new('--cache-dir', '--cache-dir', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is cached')
            [CompletionResult]::new('--disable-compression', '--disable-compression', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is compressed')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('--v', '--v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Every ScyllaCluster, in all namespaces')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Every ScyllaCluster, in all namespaces')
            [CompletionResult]::new('--multi-dc', '--multi-dc', [CompletionResultType]::ParameterName, 'Count all the ScyllaClusters at hand as datacenters of one database')
            [CompletionResult]::new('--no-probe', '--no-probe', [CompletionResultType]::ParameterName, 'Do not contact ScyllaDB')
            [CompletionResult]::new('--no-policy', '--no-policy', [CompletionResultType]::ParameterName, 'Read no policy file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'kubectl-scylla;explain' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context')
            [CompletionResult]::new('--peer-context', '--peer-context', [CompletionResultType]::ParameterName, 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated')
            [CompletionResult]::new('--cluster', '--cluster', [CompletionResultType]::ParameterName, 'The kubeconfig cluster')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The kubeconfig user')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--server', '--server', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--token', '--token', [CompletionResultType]::ParameterName, 'A bearer token')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; may be repeated')
            [CompletionResult]::new('--as-uid', '--as-uid', [CompletionResultType]::ParameterName, 'The UID to impersonate')
            [CompletionResult]::new('--certificate-authority', '--certificate-authority', [CompletionResultType]::ParameterName, 'The certificate of the server''s authority')
            [CompletionResult]::new('--client-certificate', '--client-certificate', [CompletionResultType]::ParameterName, 'A client certificate')
            [CompletionResult]::new('--client-key', '--client-key', [CompletionResultType]::ParameterName, 'The key of the client certificate')
            [CompletionResult]::new('--insecure-skip-tls-verify', '--insecure-skip-tls-verify', [CompletionResultType]::ParameterName, 'Do not check the server''s certificate')
            [CompletionResult]::new('--tls-server-name', '--tls-server-name', [CompletionResultType]::ParameterName, 'The name to expect in the server''s certificate')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'How long to wait for each request; 0 waits for ever [default: 30s]')
            [CompletionResult]::new('--cache-dir', '--cache-dir', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is cached')
            [CompletionResult]::new('--disable-compression', '--disable-compression', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is compressed')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('--v', '--v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'kubectl-scylla;completion' {
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace, for objects that name none')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context')
            [CompletionResult]::new('--peer-context', '--peer-context', [CompletionResultType]::ParameterName, 'Another context with a datacenter of the same database, under the same namespace and name; may be repeated')
            [CompletionResult]::new('--cluster', '--cluster', [CompletionResultType]::ParameterName, 'The kubeconfig cluster')
            [CompletionResult]::new('--user', '--user', [CompletionResultType]::ParameterName, 'The kubeconfig user')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--server', '--server', [CompletionResultType]::ParameterName, 'The address of the API server')
            [CompletionResult]::new('--token', '--token', [CompletionResultType]::ParameterName, 'A bearer token')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; may be repeated')
            [CompletionResult]::new('--as-uid', '--as-uid', [CompletionResultType]::ParameterName, 'The UID to impersonate')
            [CompletionResult]::new('--certificate-authority', '--certificate-authority', [CompletionResultType]::ParameterName, 'The certificate of the server''s authority')
            [CompletionResult]::new('--client-certificate', '--client-certificate', [CompletionResultType]::ParameterName, 'A client certificate')
            [CompletionResult]::new('--client-key', '--client-key', [CompletionResultType]::ParameterName, 'The key of the client certificate')
            [CompletionResult]::new('--insecure-skip-tls-verify', '--insecure-skip-tls-verify', [CompletionResultType]::ParameterName, 'Do not check the server''s certificate')
            [CompletionResult]::new('--tls-server-name', '--tls-server-name', [CompletionResultType]::ParameterName, 'The name to expect in the server''s certificate')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'How long to wait for each request; 0 waits for ever [default: 30s]')
            [CompletionResult]::new('--cache-dir', '--cache-dir', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is cached')
            [CompletionResult]::new('--disable-compression', '--disable-compression', [CompletionResultType]::ParameterName, 'Accepted as kubectl does; nothing is compressed')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('--v', '--v', [CompletionResultType]::ParameterName, 'Log to stderr: 2 for each node that is acted on, 4 for each decision too, 6 for each request too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'kubectl-scylla;help' {
            [CompletionResult]::new('plan', 'plan', [CompletionResultType]::ParameterValue, 'Say what a change will do, without making it')
            [CompletionResult]::new('apply', 'apply', [CompletionResultType]::ParameterValue, 'Make a change one node at a time, never losing quorum, with no needless restart')
            [CompletionResult]::new('hold', 'hold', [CompletionResultType]::ParameterValue, 'Keep changes from reaching pods until `apply --safe NAME` steps through them')
            [CompletionResult]::new('hook', 'hook', [CompletionResultType]::ParameterValue, 'Hold before a sync of Helm, Flux or Argo CD, and step through it afterwards')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Show racks and revisions, whether a node can be restarted or drained now, and any hold or unfinished apply')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Say what a field of a ScyllaCluster needs, or what a finding means')
            [CompletionResult]::new('completion', 'completion', [CompletionResultType]::ParameterValue, 'Print a script for completion with the Tab key')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'kubectl-scylla;help;plan' {
            break
        }
        'kubectl-scylla;help;apply' {
            break
        }
        'kubectl-scylla;help;hold' {
            break
        }
        'kubectl-scylla;help;hook' {
            break
        }
        'kubectl-scylla;help;status' {
            break
        }
        'kubectl-scylla;help;explain' {
            break
        }
        'kubectl-scylla;help;completion' {
            break
        }
        'kubectl-scylla;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
