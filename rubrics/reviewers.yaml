# Which reviewers join the panel, and when. Each reviewer's prompt is prompts/reviewers/NAME.md. See docs/critic.md.
# Every reviewer costs a model call, so its `when` conditions must not match an ordinary change.
reviewers:
  - { name: code, always: true, criticStandsIn: true }
  - { name: tests, always: true, criticStandsIn: true }
  # Any change to shipped code: a feature or a bug fix.
  - { name: acceptance, when: [{ paths: '**' }], criticStandsIn: true }

  - name: security
    marksHighRisk: true
    onHighRisk: true
    surfaces: [auth, authentication, authorization, authorisation, security, permission, secret, credential]
    when:
      # Authentication and access
      - words:
          [
            auth,
            authn,
            authz,
            authenticate,
            authenticated,
            authentication,
            authorization,
            authorisation,
            authorize,
            authorise,
            unauthorized,
            oauth,
            oidc,
            saml,
            jwt,
            jsonwebtoken,
            bearer,
            csrf,
            cors,
            login,
            rbac,
            is admin,
            has permission,
            check permission,
            has role,
            require role,
            set cookie,
            session id,
          ]
      # Secrets and cryptography
      - words:
          [
            password,
            passwd,
            passphrase,
            credential,
            secret,
            api key,
            apikey,
            private key,
            signing key,
            keychain,
            access token,
            refresh token,
            session token,
            api token,
            reset token,
            verify token,
            bcrypt,
            scrypt,
            argon2,
            pbkdf2,
            hmac,
            encrypt,
            decrypt,
            reject unauthorized,
            insecure skip verify,
          ]
        lines:
          - '\b(env|environ|getenv|Getenv)\b.{0,12}\b[A-Z_]{0,40}(TOKEN|_KEY)\b'
          - '\bverify\s*=\s*False\b'
      # Sensitive data
      - words:
          [
            ssn,
            social security,
            card number,
            credit card,
            cvv,
            cvc,
            iban,
            date of birth,
            passport number,
            pii,
          ]
      # Outbound calls
      - words:
          [
            axios,
            httpx,
            aiohttp,
            urlopen,
            urllib3,
            smtplib,
            nodemailer,
            boto3,
            ok http,
            url session,
            http client,
            rest template,
            reqwest,
          ]
        lines:
          - '(?<![\w.]|(def|function|func|fun|fn|async) )((window|globalThis)\.)?fetch\('
          - '(?<![\w.])requests\.(get|post|put|patch|delete|head|request|Session)\('
          - '\bhttps?\.(request|get|Get|Post|NewRequest\w*)\('
          - '\b(urllib\.request|http\.client|XMLHttpRequest|new WebSocket|sendBeacon|Net::HTTP|socket\.create_connection)\b'

  - { name: regressions, onHighRisk: true }
  - { name: test-adequacy, onHighRisk: true }

  - name: documentation
    when:
      # API specifications and config schemas
      - paths:
          - '**/*{openapi,swagger,asyncapi}*.{json,yaml,yml}'
          - '**/*.{proto,graphql,graphqls,wsdl}'
          - '**/*.schema.{json,yaml,yml}'
          - '**/{config,settings}{/,.,-,_}schema.*'
      # Routes
      - lines:
          - '\b(app|api|router|server|fastify|bp|blueprint|mux|\w{1,30}(Router|_router|_bp))\.(get|post|put|patch|delete|route)\(\s*["''`]/'
          - '^\s*@\w+\.(route|get|post|put|patch|delete)\('
          - '@(Get|Post|Put|Patch|Delete|Request)Mapping\b|^\s*@(Get|Post|Put|Patch|Delete)\(|\.HandleFunc\('
      - paths: ['**/urls.py', '**/config/routes.rb']
      # Command-line flags
      - lines:
          - '\.add_(argument|parser)\(|@click\.(option|argument|command)\b|\btyper\.(Option|Argument)\('
          - '\.(option|requiredOption)\(\s*["''`]-|\bflag\.(String|Bool|Int|Duration)(Var)?\('
      # A package's declared entry points
      - paths: '**/package.json'
        lines: ['^\s*"(exports|bin|main|module|types|\.|\./[^"]*)"\s*:']
      - paths: '**/{pyproject.toml,setup.py,setup.cfg}'
        lines:
          [
            '\[(project|tool\.poetry)\.(gui-)?scripts\]|entry[-_]points|console_scripts',
            '^[\w-]+\s*=\s*"[\w.]+:[\w.]+"',
          ]
    whenOrdinary:
      inPlaceOf: [acceptance, tests]
      surfaces: [api, cli, sdk, export, public, config, configuration]
      # What a module offers to others: the name and signature of each export, and not its body.
      when:
        - paths: '**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}'
          declarations:
            - '^export\s+(type\s+)?(\{[^}]*\}|\*.*)'
            - '^export\s+(declare\s+|const\s+)?(interface|enum|type)\s[^{;]*(\{[^}]*\})?'
            - '^export\s+[\w$* ]+(:[^=\n]*)?(=\s*(async\s*)?(function[\w$* ]*)?)?(<[^(\n]*>)?(\([^)]*\))?'
            - '\b(module\.exports\s*=|export\s+default)\s*(\{[^}]*\}|[\w$]+)'
            - '\bexports(\.[\w$]+|\[[^\]\n]*\])\s*=(?!=)\s*(async\s*)?(function[\w$* ]*)?(\([^)]*\))?'
            # A method on an object or a prototype, and one in a class
            - '^[\w$.]+\.[a-zA-Z][\w$]*\s*=\s*(async\s*)?(function[\w$* ]*)?\([^)]*\)'
            - '^( {2}| {4}|\t)((public|static|async|override|get|set) )*(?!(if|for|while|switch|catch|with|function)\b)[a-zA-Z][\w$]*(<[^(\n]*>)?\([^()]*\)(?=(:[^\n;=]+)? \{)'
            - '^(Object\.defineProperty|define\w*)\([\w$.]+,\s*["''][a-zA-Z][^"'']*'
            # A function that is exported in another line
            - '^(async )?function\*? ([\w$]+)\s*\([^)]*\)((?=[^]*\bexports?\b[^;()]{0,300}\b\2\b)|(?<=\bexports?\b[^;()]{0,300}\b\2\b[^]*))'
        - paths: '**/*.{py,pyi}'
          declarations:
            - '^( {4})?(async )?def ([a-zA-Z]\w*|__init__)\([^]*?\)(?=( ->.*)?:\s*(#.*)?$)'
            - '^class [a-zA-Z]\w*'
            - '^__all__\s*\+?=\s*[\[(][^\])]*'
        - paths: '**/__init__.py'
          declarations: ['^from \S+ import (\([^)]*\)|.*)']
        - paths: '**/*.go'
          declarations: ['^func (\([^)]*\) )?[A-Z][^{]*', '^(type|var|const) [A-Z]\w*']
        - paths: '**/*.rs'
          declarations: ['^[ \t]*pub (use [^;]*|[^{;=,\n(]*(\([^{;]*)?)']
        - paths: '**/*.{java,cs,swift,kt,php}'
          declarations: ['^[ \t]*(public|protected|open) [^{;=(\n]*(\([^)]*\))?']

  - name: interface
    needsInterfaceCommand: true
    surfaces: [ui, user interface, frontend]
    when:
      - paths:
          - '**/*.{jsx,tsx,vue,svelte,astro,html,css,scss,sass,less,erb,hbs,ejs,jinja,j2,twig,storyboard,xib}'
          - '**/{components,pages,screens,views,templates,ui,locales,i18n}/**'
          - '**/res/{layout,values}*/**'
          - '**/*{View,ViewController,Screen,Activity,Fragment}.{swift,kt,java}'
