// Runs in the test host's page: the official bridge, with each request handed to the test through `toHost`.
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

window.connectBridge = async (hostContext) => {
  const capabilities = {
    serverTools: {}, openLinks: {}, updateModelContext: { text: {} }, viewState: { maxBytes: 4096 },
  };
  const bridge = new AppBridge(null, { name: 'test host', version: '1' }, capabilities, { hostContext });
  bridge.oninitialized = () => window.toHost('ready');
  bridge.oncalltool = (params) => window.toHost('callTool', params.name, params.arguments);
  bridge.onsizechange = ({ height }) => window.toHost('resize', height);
  bridge.onrequestdisplaymode = ({ mode }) => window.toHost('setMode', mode);
  bridge.onsetviewstate = ({ state }) => window.toHost('saveState', state);
  bridge.onopenlink = ({ url }) => window.toHost('openLink', url);
  bridge.onmessage = ({ content }) => window.toHost('ask', content[0].text);
  bridge.onupdatemodelcontext = ({ content }) => window.toHost('tellModel', content[0]);
  const { contentWindow } = document.querySelector('iframe');
  await bridge.connect(new PostMessageTransport(contentWindow, contentWindow));
  window.bridge = bridge;
};
