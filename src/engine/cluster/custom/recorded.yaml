# Scripts, with what kubectl and kube-apiserver 1.34.3 printed for each command. Never edit `expect`.
- name: unknown fields and nulls are pruned, and defaults fill in
  files:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: ovens.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties:
                    heat: {type: integer, default: 200}
                    note: {type: string, nullable: true, default: none}
                    door: {type: string}
                    trays: {type: array, items: {type: object, properties: {size: {type: string, default: half}}}}
                    extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: object}}}
                    any: {type: object, additionalProperties: true}
    oven.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {heat: null, note: null, door: null, trays: [{}]}}
  script:
    - kubectl create -f crd.yaml
    - kubectl create -f oven.yaml
    - kubectl patch oven deck --type merge -p '{"spec":{"extra":{"free":{"a":1},"known":{"b":1}},"any":{"a":{"b":1}},"colour":"red"}}'
    - kubectl get ov deck -o yaml
  expect:
    commands:
      - exit: 0
        stdout: |
          customresourcedefinition.apiextensions.k8s.io/ovens.bakery.test created
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck created
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck patched
        stderr: |
          Warning: unknown field "spec.any.a.b"
          Warning: unknown field "spec.colour"
          Warning: unknown field "spec.extra.known.b"
      - exit: 0
        stdout: |
          apiVersion: bakery.test/v1
          kind: Oven
          metadata:
            creationTimestamp: "<time>"
            generation: 2
            name: deck
            namespace: default
            resourceVersion: "0"
            uid: <uid>
          spec:
            any:
              a: {}
            extra:
              free:
                a: 1
              known: {}
            heat: 200
            note: null
            trays:
            - size: half
        stderr: ""
- name: OpenAPI keywords
  files:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: ovens.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties:
                    heat: {type: number, minimum: 0.5, maximum: 2000000, exclusiveMaximum: true}
                    trays: {type: integer, multipleOf: 2}
                    label: {type: string, minLength: 2, maxLength: 3, not: {enum: [raw]}}
                    share: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '^\d+%$'}
                    lit: {type: string, format: date-time}
                    timer: {type: string, format: duration}
                    host: {type: string, anyOf: [{pattern: ^oven}, {format: ipv4}]}
                    steam: {type: integer, allOf: [{minimum: 1}, {maximum: 3}]}
                    fuel: {type: object, properties: {gas: {type: boolean}, wood: {type: boolean}}, oneOf: [{required: [gas]}, {required: [wood]}]}
                    racks: {type: object, maxProperties: 1, additionalProperties: {type: integer}}
                    steps: {type: array, minItems: 1, items: {type: string}}
                    job: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                    ports:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [side, row]
                      items: {type: object, required: [side], properties: {side: {type: string}, row: {type: integer, default: 1}}}
    oven.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {}}
  script:
    - kubectl create -f crd.yaml
    - kubectl create -f oven.yaml
    - kubectl patch oven deck --type merge -p '{"spec":{"heat":0.25}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"heat":2500000.5}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"heat":"hot"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"trays":3}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"label":"é"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"label":"four"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"label":"raw"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"share":"half"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"share":true}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"lit":"2024-02-30T00:00:00Z"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"lit":5}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"timer":"soon"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"host":"x"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"steam":4}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"fuel":{}}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"fuel":{"gas":true,"wood":true}}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"racks":{"a":1,"b":2}}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"racks":{"a":"x"}}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"steps":[]}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"job":{"kind":"Job"}}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"job":{"apiVersion":"v1","kind":"a b"}}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"ports":[{"side":"a"},{"side":"a","row":1}]}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"ports":["a"]}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"label":"ééé","share":"5%","timer":"3 days","host":"10.0.0.1","job":{"apiVersion":"v1","kind":"Pod","metadata":{"labels":{}}}}}'
    - kubectl get ov deck -o yaml
  expect:
    commands:
      - exit: 0
        stdout: |
          customresourcedefinition.apiextensions.k8s.io/ovens.bakery.test created
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck created
        stderr: ""
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.heat: Invalid value: 0.25: spec.heat in body should be greater than or equal to 0.5
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.heat: Invalid value: 2.5000005e+06: spec.heat in body should be less than 2e+06
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.heat: Invalid value: "string": spec.heat in body must be of type number: "string"
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.trays: Invalid value: 3: spec.trays in body should be a multiple of 2
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.label: Invalid value: "é": spec.label in body should be at least 2 chars long
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.label: Too long: may not be more than 3 bytes
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: <nil>: Invalid value: "": "spec.label" must not validate the schema (not)
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.share: Invalid value: "half": spec.share in body should match '^\d+%$'
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: 
          * spec.share: Invalid value: "boolean": spec.share in body must be of type integer,string: "boolean"
          * <nil>: Invalid value: "": "spec.share" must validate at least one schema (anyOf)
          * spec.share: Invalid value: "boolean": spec.share in body must be of type integer: "boolean"
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.lit: Invalid value: "2024-02-30T00:00:00Z": spec.lit in body must be of type date-time: "2024-02-30T00:00:00Z"
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.lit: Invalid value: "int64": spec.lit in body must be of type date-time: "int64"
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.timer: Invalid value: "soon": spec.timer in body must be of type duration: "soon"
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: 
          * <nil>: Invalid value: "": "spec.host" must validate at least one schema (anyOf)
          * spec.host: Invalid value: "x": spec.host in body must be of type ipv4: "x"
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: 
          * spec.steam: Invalid value: 4: spec.steam in body should be less than or equal to 3
          * <nil>: Invalid value: "": "spec.steam" must validate all the schemas (allOf)
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: 
          * <nil>: Invalid value: "": "spec.fuel" must validate one and only one schema (oneOf). Found none valid
          * spec.fuel.gas: Required value
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: <nil>: Invalid value: "": "spec.fuel" must validate one and only one schema (oneOf). Found 2 valid alternatives
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.racks: Too many: 2: must have at most 1 item
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.racks.a: Invalid value: "string": spec.racks.a in body must be of type integer: "string"
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.steps: Invalid value: 0: spec.steps in body should have at least 1 items
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.job.apiVersion: Required value
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.job.kind: Invalid value: "a b": may have mixed case, but should otherwise match: a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.ports[1]: Duplicate value: {"row":1,"side":"a"}
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: 
          * spec.ports[0]: Invalid value: "string": spec.ports[0] in body must be of type object: "string"
          * spec.ports[0]: Invalid value: "a": must be an object for an array of list-type map
      - exit: 0
        stdout: |
          oven.bakery.test/deck patched
        stderr: ""
      - exit: 0
        stdout: |
          apiVersion: bakery.test/v1
          kind: Oven
          metadata:
            creationTimestamp: "<time>"
            generation: 2
            name: deck
            namespace: default
            resourceVersion: "0"
            uid: <uid>
          spec:
            host: 10.0.0.1
            job:
              apiVersion: v1
              kind: Pod
              metadata: {}
            label: ééé
            share: 5%
            timer: 3 days
        stderr: ""
- name: CEL rules and their functions
  files:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: ovens.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties:
                    low: {type: integer}
                    high: {type: integer}
                    max-load: {type: string, maxLength: 9}
                    name: {type: string, maxLength: 20}
                    timer: {type: string, format: duration}
                    manual: {type: string, maxLength: 40}
                    modes: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: string, maxLength: 9}}
                    racks: {type: object, maxProperties: 5, additionalProperties: {type: integer}}
                  x-kubernetes-validations:
                  - rule: self.high - (self.low - 1) > 0
                    messageExpression: "'%s starts at %d'.format([self.name, self.low])"
                    fieldPath: .low
                    reason: FieldValueForbidden
                  - {rule: "self.name.matches('(?i)^DECK')", message: must be a deck}
                  - rule: quantity(self.max__dash__load).isLessThan(quantity('1k'))
                  - rule: self.timer <= duration('2h')
                  - rule: "!has(self.manual) || isURL(self.manual) && url(self.manual).getScheme() == 'https'"
                  - rule: self.modes == ['bake', 'grill']
                  - {rule: "!self.?racks.hasValue() || self.racks.all(k, self.racks[k] > 0)", fieldPath: ".racks['top']"}
    oven.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {low: 1, high: 1, max-load: "5", name: deck, timer: 1h, modes: [grill, bake]}}
  script:
    - kubectl create -f crd.yaml
    - kubectl create -f oven.yaml
    - kubectl patch oven deck --type merge -p '{"spec":{"low":2}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"high":null}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"name":"rack"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"max-load":"2k"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"timer":"3h"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"manual":"ftp://bakery.test"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"modes":["bake"]}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"racks":{"top":0}}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"low":"x"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"racks":{"top":1},"manual":"https://bakery.test/a"}}'
  expect:
    commands:
      - exit: 0
        stdout: |
          customresourcedefinition.apiextensions.k8s.io/ovens.bakery.test created
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck created
        stderr: ""
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.low: Forbidden: deck starts at 2
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec: Invalid value: "object": no such key: high evaluating rule: self.high - (self.low - 1) > 0
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec: Invalid value: "object": must be a deck
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec: Invalid value: "object": failed rule: quantity(self.max__dash__load).isLessThan(quantity('1k'))
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec: Invalid value: "object": failed rule: self.timer <= duration('2h')
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec: Invalid value: "object": failed rule: !has(self.manual) || isURL(self.manual) && url(self.manual).getScheme() == 'https'
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec: Invalid value: "object": failed rule: self.modes == ['bake', 'grill']
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.racks[top]: Invalid value: "object": failed rule: !self.?racks.hasValue() || self.racks.all(k, self.racks[k] > 0)
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: 
          * spec.low: Invalid value: "string": spec.low in body must be of type integer: "string"
          * <nil>: Invalid value: null: some validation rules were not checked because the object was invalid; correct the existing errors to complete validation
      - exit: 0
        stdout: |
          oven.bakery.test/deck patched
        stderr: ""
- name: rules on a change, and values that a newer definition would refuse
  files:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: ovens.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties:
                    heat: {type: integer}
                    steam: {type: integer}
                    door: {type: string}
                    serial: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}
                    uses:
                      type: integer
                      x-kubernetes-validations: [{rule: 'oldSelf.hasValue() ? self >= oldSelf.value() : self == 0', optionalOldSelf: true}]
    strict.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: ovens.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties:
                    heat: {type: integer, maximum: 100}
                    steam: {type: integer, x-kubernetes-validations: [{rule: self < 5}]}
                    door: {type: string, default: shut}
                    serial: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}
                    uses:
                      type: integer
                      x-kubernetes-validations: [{rule: 'oldSelf.hasValue() ? self >= oldSelf.value() : self == 0', optionalOldSelf: true}]
    oven.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {heat: 200, steam: 9, serial: a}}
  script:
    - kubectl apply -f crd.yaml
    - kubectl create -f oven.yaml
    - kubectl patch oven deck --type merge -p '{"spec":{"serial":"b"}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"uses":1}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"uses":0}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"uses":-1}}'
    - kubectl apply -f strict.yaml
    - kubectl get ov deck -o yaml
    - kubectl patch oven deck --type merge -p '{"spec":{"uses":2}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"heat":201,"steam":1}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"steam":8}}'
    - kubectl get ov deck -o yaml
  expect:
    commands:
      - exit: 0
        stdout: |
          customresourcedefinition.apiextensions.k8s.io/ovens.bakery.test created
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck created
        stderr: ""
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.serial: Invalid value: "string": is fixed
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.uses: Invalid value: "integer": failed rule: oldSelf.hasValue() ? self >= oldSelf.value() : self == 0
      - exit: 0
        stdout: |
          oven.bakery.test/deck patched
        stderr: ""
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.uses: Invalid value: "integer": failed rule: oldSelf.hasValue() ? self >= oldSelf.value() : self == 0
      - exit: 0
        stdout: |
          customresourcedefinition.apiextensions.k8s.io/ovens.bakery.test configured
        stderr: ""
      - exit: 0
        stdout: |
          apiVersion: bakery.test/v1
          kind: Oven
          metadata:
            creationTimestamp: "<time>"
            generation: 2
            name: deck
            namespace: default
            resourceVersion: "0"
            uid: <uid>
          spec:
            door: shut
            heat: 200
            serial: a
            steam: 9
            uses: 0
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck patched
        stderr: |
          Warning: spec.steam: Invalid value: "integer": failed rule: self < 5
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.heat: Invalid value: 201: spec.heat in body should be less than or equal to 100
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.steam: Invalid value: "integer": failed rule: self < 5
      - exit: 0
        stdout: |
          apiVersion: bakery.test/v1
          kind: Oven
          metadata:
            creationTimestamp: "<time>"
            generation: 3
            name: deck
            namespace: default
            resourceVersion: "0"
            uid: <uid>
          spec:
            door: shut
            heat: 200
            serial: a
            steam: 9
            uses: 2
        stderr: ""
- name: the status and scale subresources
  files:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: ovens.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}, scale: {specReplicasPath: .spec.trays, statusReplicasPath: .status.trays}}
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties: {trays: {type: integer}}
    oven.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {trays: 1}}
  script:
    - kubectl create -f crd.yaml
    - kubectl create -f oven.yaml
    - kubectl patch oven deck --type merge -p '{"status":{"phase":"Hot"}}'
    - kubectl patch oven deck --type merge --subresource status -p '{"status":{"phase":"Cold"}}'
    - kubectl patch oven deck --type merge --subresource status -p '{"metadata":{"labels":{"a":"b"}},"spec":{"trays":9},"status":{"phase":"Hot"}}'
    - kubectl patch oven deck --type merge --subresource scale -p '{"spec":{"replicas":3}}'
    - kubectl patch oven deck --type merge -p '{"spec":{"trays":-1}}'
    - kubectl patch oven deck --type merge -p '{"metadata":{"finalizers":["cool"]}}'
    - kubectl patch oven deck --type merge -p '{"metadata":{"finalizers":null}}'
    - kubectl get ov deck -o yaml
  expect:
    commands:
      - exit: 0
        stdout: |
          customresourcedefinition.apiextensions.k8s.io/ovens.bakery.test created
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck created
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck patched (no change)
        stderr: ""
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: status.phase: Invalid value: "Cold": phase in body should match '^Hot'
      - exit: 0
        stdout: |
          oven.bakery.test/deck patched
        stderr: ""
      - exit: 0
        stdout: |
          scale.autoscaling/deck patched
        stderr: ""
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: .spec.trays: Invalid value: -1: should be a non-negative integer
      - exit: 0
        stdout: |
          oven.bakery.test/deck patched
        stderr: |
          Warning: metadata.finalizers: "cool": prefer a domain-qualified finalizer name to avoid accidental conflicts with other finalizer writers
      - exit: 0
        stdout: |
          oven.bakery.test/deck patched
        stderr: ""
      - exit: 0
        stdout: |
          apiVersion: bakery.test/v1
          kind: Oven
          metadata:
            creationTimestamp: "<time>"
            generation: 2
            name: deck
            namespace: default
            resourceVersion: "0"
            uid: <uid>
          spec:
            trays: 3
          status:
            phase: Hot
        stderr: ""
- name: versions share their objects
  files:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: ovens.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties: {heat: {type: integer}, door: {type: string, default: shut}}
        - name: v1beta1
          served: true
          storage: false
          deprecated: true
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    oven.yaml: |
      {apiVersion: bakery.test/v1beta1, kind: Oven, metadata: {name: deck}, spec: {heat: 1, wood: oak}}
  script:
    - kubectl create -f crd.yaml
    - kubectl create -f oven.yaml
    - kubectl get ov deck -o yaml
  expect:
    commands:
      - exit: 0
        stdout: |
          customresourcedefinition.apiextensions.k8s.io/ovens.bakery.test created
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck created
        stderr: |
          Warning: bakery.test/v1beta1 Oven is deprecated; use bakery.test/v1 Oven
      - exit: 0
        stdout: |
          apiVersion: bakery.test/v1
          kind: Oven
          metadata:
            creationTimestamp: "<time>"
            generation: 1
            name: deck
            namespace: default
            resourceVersion: "0"
            uid: <uid>
          spec:
            door: shut
            heat: 1
        stderr: ""
- name: a definition gets defaults and a status, or is refused
  files:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: ovens.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties: {heat: {type: integer}}
    misnamed.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: oven.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties: {heat: {type: integer}}
  script:
    - kubectl create -f misnamed.yaml
    - kubectl create -f crd.yaml
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/versions/0/storage","value":false}]'
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/scope","value":"Cluster"}]'
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat","value":{}}]'
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat","value":{"type":"array"}}]'
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat","value":{"type":"int"}}]'
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat","value":{"type":"string","pattern":"(?=a)"}}]'
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat","value":{"type":"integer","default":"a"}}]'
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat","value":{"type":"object","default":{"a":1}}}]'
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat","value":{"type":"string","oneOf":[{"type":"string"}]}}]'
    - kubectl patch crd ovens.bakery.test --type json -p '[{"op":"replace","path":"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat","value":{"type":"array","x-kubernetes-list-type":"map","x-kubernetes-list-map-keys":["a"],"items":{"type":"object","properties":{"a":{"type":"string"}}}}}]'
    - kubectl get crd ovens.bakery.test -o yaml
  expect:
    commands:
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "oven.bakery.test" is invalid: metadata.name: Invalid value: "oven.bakery.test": must be spec.names.plural+"."+spec.group
      - exit: 0
        stdout: |
          customresourcedefinition.apiextensions.k8s.io/ovens.bakery.test created
        stderr: ""
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.versions: Invalid value: [{"Name":"v1","Served":true,"Storage":false,"Deprecated":false,"DeprecationWarning":null,"Schema":null,"Subresources":null,"AdditionalPrinterColumns":null,"SelectableFields":null}]: must have exactly one version marked as storage version
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.scope: Invalid value: "Cluster": field is immutable
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[heat].type: Required value: must not be empty for specified object fields
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[heat].items: Required value: must be specified
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[heat].type: Unsupported value: "int": supported values: "array", "boolean", "integer", "number", "object", "string"
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[heat].pattern: Invalid value: "(?=a)": must be a valid regular expression, but isn't: error parsing regexp: invalid or unsupported Perl syntax: `(?=`
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[heat].default: Invalid value: "string":  in body must be of type integer: "string"
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[heat].default: Invalid value: {"a":1}: must not have unknown fields
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[heat].oneOf[0].type: Forbidden: must be empty to be structural
      - exit: 1
        stdout: ""
        stderr: |
          The CustomResourceDefinition "ovens.bakery.test" is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[heat].items.properties[a].default: Required value: this property is in x-kubernetes-list-map-keys, so it must have a default or be a required property
      - exit: 0
        stdout: |
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata:
            creationTimestamp: "<time>"
            generation: 1
            name: ovens.bakery.test
            resourceVersion: "0"
            uid: <uid>
          spec:
            conversion:
              strategy: None
            group: bakery.test
            names:
              kind: Oven
              listKind: OvenList
              plural: ovens
              shortNames:
              - ov
              singular: oven
            scope: Namespaced
            versions:
            - name: v1
              schema:
                openAPIV3Schema:
                  properties:
                    spec:
                      properties:
                        heat:
                          type: integer
                      type: object
                    status:
                      properties:
                        phase:
                          pattern: ^Hot
                          type: string
                        trays:
                          type: integer
                      type: object
                  type: object
              served: true
              storage: true
          status:
            acceptedNames:
              kind: Oven
              listKind: OvenList
              plural: ovens
              shortNames:
              - ov
              singular: oven
            conditions:
            - lastTransitionTime: "<time>"
              message: no conflicts found
              reason: NoConflicts
              status: "True"
              type: NamesAccepted
            - lastTransitionTime: "<time>"
              message: the initial names have been accepted
              reason: InitialNamesAccepted
              status: "True"
              type: Established
            storedVersions:
            - v1
        stderr: ""
- name: a server-side apply goes by the schema, and refuses a null
  files:
    crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: ovens.bakery.test}
      spec:
        group: bakery.test
        scope: Namespaced
        names: {kind: Oven, plural: ovens, shortNames: [ov]}
        versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}, scale: {specReplicasPath: .spec.trays, statusReplicasPath: .status.trays}}
          schema:
            openAPIV3Schema:
              type: object
              properties:
                status: {type: object, properties: {phase: {type: string, pattern: ^Hot}, trays: {type: integer}}}
                spec:
                  type: object
                  properties:
                    trays: {type: integer, default: 2}
                    extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                    racks: {type: object, additionalProperties: {type: string}}
                    note: {type: string, nullable: true}
                    door: {type: string}
                    share: {x-kubernetes-int-or-string: true}
    a.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {extra: {x: {y: 1}, l: [1]}, racks: {a: b}, note: null, share: 1}}
    b.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {extra: {x: {z: 1}}, racks: {c: d}}}
    c.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {colour: red}}
    d.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {trays: many}}
    e.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {door: null}}
    f.yaml: |
      {apiVersion: bakery.test/v1, kind: Oven, metadata: {name: deck}, spec: {}}
  script:
    - kubectl apply --server-side --field-manager a -f crd.yaml
    - kubectl apply --server-side --field-manager a -f a.yaml
    - kubectl apply --server-side --field-manager b -f b.yaml
    - kubectl apply --server-side --field-manager a -f c.yaml
    - kubectl apply --server-side --field-manager a -f d.yaml
    - kubectl apply --server-side --field-manager a -f e.yaml
    - kubectl apply --server-side --field-manager a -f f.yaml
  expect:
    commands:
      - exit: 0
        stdout: |
          customresourcedefinition.apiextensions.k8s.io/ovens.bakery.test serverside-applied
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck serverside-applied
        stderr: ""
      - exit: 0
        stdout: |
          oven.bakery.test/deck serverside-applied
        stderr: ""
      - exit: 1
        stdout: ""
        stderr: |
          Error from server: failed to create typed patch object (default/deck; bakery.test/v1, Kind=Oven): .spec.colour: field not declared in schema
      - exit: 1
        stdout: ""
        stderr: |
          Error from server: failed to create typed patch object (default/deck; bakery.test/v1, Kind=Oven): .spec.trays: expected numeric (int or float), got string
      - exit: 1
        stdout: ""
        stderr: |
          The Oven "deck" is invalid: spec.door: Invalid value: "null": spec.door in body must be of type string: "null"
      - exit: 0
        stdout: |
          oven.bakery.test/deck serverside-applied
        stderr: ""
