// Every stage calls commands that a developer can run too. docs/deployment.md describes the agent.
pipeline {
    agent any

    parameters {
        string(name: 'REPOSITORY', defaultValue: '', description: 'Docker Hub repository. Empty means <user>/realtime-statistic.')
        string(name: 'CREDENTIALS_ID', defaultValue: 'dockerhub', description: 'Jenkins credentials: Docker Hub user and token.')
    }

    options {
        skipDefaultCheckout()
        disableConcurrentBuilds()
        timeout(time: 90, unit: 'MINUTES')
    }

    environment {
        PATH = "${env.HOME}/.cargo/bin:${env.HOME}/.local/node/bin:${env.PATH}"
    }

    stages {
        stage('Clone repository') {
            steps {
                script {
                    // A job that is not multibranch has no BRANCH_NAME.
                    Map checkedOut = checkout(scm)
                    env.BUILT_BRANCH = env.BRANCH_NAME ?: checkedOut.GIT_BRANCH
                }
            }
        }

        stage('Prerequisite') {
            steps {
                sh '.ci/prerequisites --pipeline'
            }
        }

        stage('Build') {
            steps {
                sh 'cargo build --release --locked'
                sh 'deploy/image build'
            }
        }

        stage('Test') {
            steps {
                sh 'cargo xtask ci --junit'
            }
            post {
                always {
                    junit 'target/nextest/junit/results.xml'
                }
            }
        }

        stage('Publish to Dockerhub') {
            when {
                expression { env.BUILT_BRANCH in ['main', 'origin/main'] }
            }
            steps {
                withCredentials([usernamePassword(
                    credentialsId: params.CREDENTIALS_ID,
                    usernameVariable: 'DOCKERHUB_USER',
                    passwordVariable: 'DOCKERHUB_TOKEN',
                )]) {
                    sh 'deploy/image publish "${REPOSITORY:-$DOCKERHUB_USER/realtime-statistic}" "$BUILD_NUMBER"'
                }
            }
        }
    }
}
